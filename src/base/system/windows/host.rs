//! What Windows says of its timers, its power settings and its load.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{ERROR_FILE_NOT_FOUND, ERROR_SUCCESS, FILETIME, LocalFree};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Power::{
    GetSystemPowerStatus, PowerGetActiveScheme, SYSTEM_POWER_STATUS,
};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_DWORD, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::GetTickCount64;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, GetSystemTimes, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
    PROCESS_POWER_THROTTLING_EXECUTION_SPEED, PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
    PROCESS_POWER_THROTTLING_STATE, ProcessPowerThrottling, SetProcessInformation,
};
use windows_sys::Win32::System::WindowsProgramming::QueryUnbiasedInterruptTime;
use windows_sys::core::{GUID, s, w};

use super::clocks::Resolution;
use crate::base::system::coarse_step::coarse_step;
use crate::base::system::suspension::Suspension;
use crate::base::system::{Activity, TimerFacts};
use crate::library::os::Nanos;
use crate::library::os::portable::win_waits::Calls;
use crate::library::os::windows::clocks::{UNIT, now, units};
use crate::library::os::windows::cpu_time::{CYCLE_NS, charged, thread_cpu_time};
use crate::library::os::windows::waits::Win32;

/// The plans that Windows ships. Any other has a name that could pick out its owner.
const POWER_PLANS: [(u32, &str); 4] = [
    (0x381b_4222, "balanced"),
    (0x8c5e_7fda, "high performance"),
    (0xa184_1308, "power saver"),
    (0xe9a4_2b02, "ultimate performance"),
];

/// Keeps the system from slowing this process while it measures.
///
/// The setting belongs to the process, and guards overlap, so once made it stays until the end.
#[derive(Debug, Clone)]
pub struct MeasuringGuard {
    timer_throttling_off: bool,
    speed_throttling_off: bool,
}

impl MeasuringGuard {
    pub fn hold() -> Self {
        static GRANTED: LazyLock<MeasuringGuard> = LazyLock::new(|| {
            let speed = PROCESS_POWER_THROTTLING_EXECUTION_SPEED;
            // Windows 10 has no timer throttling, and refuses a request that names it.
            let both = opt_out(speed | PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION);
            let speed_throttling_off = both || opt_out(speed);
            MeasuringGuard { timer_throttling_off: both, speed_throttling_off }
        });
        // The calibration spins, which must not fall into a frame.
        LazyLock::force(&CYCLE_NS);
        GRANTED.clone()
    }
}

fn opt_out(mechanisms: u32) -> bool {
    let state = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: mechanisms,
        StateMask: 0,
    };
    let (pointer, size) = ((&raw const state).cast(), size_of_val(&state) as u32);
    // SAFETY: the state is the one that this class takes, and outlives the call.
    unsafe {
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, pointer, size) != 0
    }
}

/// The facts as they are while the guard is held. Measuring `Sleep(1)` takes up to a tenth of a
/// second.
pub fn timer_facts(guard: &MeasuringGuard) -> TimerFacts {
    let claimed = Resolution::claimed();
    let power = power_status();
    let flag = |value: u8| (value <= 1).then_some(value == 1);
    let (source, step) = match *CYCLE_NS {
        Some(_) => ("QueryThreadCycleTime, calibrated by a spin", None),
        None => ("GetThreadTimes", coarse_step(now, thread_cpu_time)),
    };
    TimerFacts {
        timer_resolution_ns: claimed.map(|timer| timer.current),
        default_timer_resolution_ns: claimed.map(|timer| timer.default),
        finest_timer_resolution_ns: claimed.map(|timer| timer.finest),
        shortest_sleep_ns: Some(shortest_sleep() as u64),
        high_resolution_timer: Some(Win32.create_timer().is_ok()),
        global_timer_requests: global_timer_requests(),
        timer_throttling_off: Some(guard.timer_throttling_off),
        speed_throttling_off: Some(guard.speed_throttling_off),
        power_plan: power_plan().map(str::to_owned),
        on_battery: power.and_then(|power| flag(power.ACLineStatus)).map(|mains| !mains),
        low_power_mode: power.and_then(|power| flag(power.SystemStatusFlag)),
        cpu_time_source: Some(source.to_owned()),
        cpu_time_step_ns: step.map(|step| step as u64),
        compatibility_layer: wine(),
        #[cfg(target_arch = "x86_64")]
        hypervisor: crate::base::system::hypervisor::hypervisor(),
        ..TimerFacts::default()
    }
}

/// The median of five, which the first, begun between two ticks, cannot sway.
fn shortest_sleep() -> Nanos {
    let mut lengths = [0; 5].map(|_| {
        let start = now();
        Win32.sleep(1);
        now() - start
    });
    *lengths.select_nth_unstable(2).1
}

fn global_timer_requests() -> Option<bool> {
    let (mut value, mut size) = (0_u32, 4);
    // SAFETY: both names end in a zero, and the value has the size that is given.
    let status = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            w!(r"SYSTEM\CurrentControlSet\Control\Session Manager\kernel"),
            w!("GlobalTimerResolutionRequests"),
            RRF_RT_REG_DWORD,
            null_mut(),
            (&raw mut value).cast(),
            &raw mut size,
        )
    };
    match status {
        ERROR_SUCCESS => Some(value != 0),
        ERROR_FILE_NOT_FOUND => Some(false),
        _ => None,
    }
}

fn power_status() -> Option<SYSTEM_POWER_STATUS> {
    let mut status = SYSTEM_POWER_STATUS::default();
    // SAFETY: the status outlives the call.
    (unsafe { GetSystemPowerStatus(&raw mut status) } != 0).then_some(status)
}

fn power_plan() -> Option<&'static str> {
    let mut plan: *mut GUID = null_mut();
    // SAFETY: the key must be null. On success the id is allocated for us, to read and to free.
    let id = unsafe {
        if PowerGetActiveScheme(null_mut(), &raw mut plan) != ERROR_SUCCESS {
            return None;
        }
        let id = plan.as_ref()?.data1;
        LocalFree(plan.cast());
        id
    };
    Some(POWER_PLANS.iter().find(|plan| plan.0 == id).map_or("custom", |plan| plan.1))
}

fn wine() -> Option<String> {
    type Found = unsafe extern "system" fn() -> isize;
    type GetVersion = unsafe extern "C" fn() -> *const c_char;

    // SAFETY: ntdll is always loaded. Only Wine's has this function, which returns a static string.
    let version = unsafe {
        let found = GetProcAddress(GetModuleHandleW(w!("ntdll.dll")), s!("wine_get_version"))?;
        CStr::from_ptr(std::mem::transmute::<Found, GetVersion>(found)())
    };
    Some(format!("Wine {}", version.to_string_lossy()))
}

/// The running totals as they are now.
pub fn activity() -> Activity {
    Activity {
        system_cpu: system_cpu(),
        own_cpu: charged(GetProcessTimes, GetCurrentProcess),
        suspended: Some(suspended()),
        ..Activity::default()
    }
}

fn system_cpu() -> Option<Nanos> {
    let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
    // SAFETY: the three times outlive the call.
    let done = unsafe { GetSystemTimes(&raw mut idle, &raw mut kernel, &raw mut user) };
    // The kernel's time includes the idle time.
    (done != 0).then(|| (units(kernel) + units(user)).saturating_sub(units(idle)) as Nanos * UNIT)
}

fn suspended() -> Nanos {
    static TOTAL: Suspension = Suspension::new();
    let mut awake = 0;
    // SAFETY: the integer outlives the call, which fails only for a null pointer.
    let since_boot = unsafe {
        QueryUnbiasedInterruptTime(&raw mut awake);
        GetTickCount64()
    };
    TOTAL.total(since_boot as Nanos * 1_000_000 - awake as Nanos * UNIT)
}
