//! What macOS says of the measuring thread, its power settings and its load.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::LazyLock;

use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2::sel;
use objc2_foundation::{NSActivityOptions, NSProcessInfo, NSString};
use objc2_io_kit::{IOPSGetTimeRemainingEstimate, kIOPSTimeRemainingUnlimited};

use super::clocks::continuous;
use crate::base::system::posix;
use crate::base::system::suspension::Suspension;
use crate::base::system::{Activity, TimerFacts};
use crate::library::os::Nanos;
use crate::library::os::macos::clocks::{TIMEBASE, counter};

/// Holds off App Nap, which slows the timers of a program whose window is hidden.
#[derive(Debug)]
pub struct MeasuringGuard {
    activity: Retained<ProtocolObject<dyn NSObjectProtocol>>,
}

impl MeasuringGuard {
    pub fn hold() -> Self {
        // Not `LatencyCritical`: it would give this process finer timers than a game has.
        let options = NSActivityOptions::UserInitiatedAllowingIdleSystemSleep;
        let reason = NSString::from_str("Measuring frame pacing");
        let process = NSProcessInfo::processInfo();
        Self { activity: process.beginActivityWithOptions_reason(options, &reason) }
    }
}

impl Drop for MeasuringGuard {
    fn drop(&mut self) {
        // SAFETY: the token came from the matching call, and is ended once.
        unsafe { NSProcessInfo::processInfo().endActivity(&self.activity) };
    }
}

/// The facts as they are for the calling thread, while the guard is held.
pub fn timer_facts(_guard: &MeasuringGuard) -> TimerFacts {
    let process = NSProcessInfo::processInfo();
    TimerFacts {
        timebase_ns: Some(TIMEBASE.tick_ns()),
        thread_qos: thread_qos().map(str::to_owned),
        // The system cannot refuse an activity.
        app_nap_off: Some(true),
        // The estimate is seconds, or a mark for "not yet known", or a lower one for mains power.
        on_battery: Some(IOPSGetTimeRemainingEstimate() > kIOPSTimeRemainingUnlimited),
        // Low Power Mode came with macOS 12.
        low_power_mode: process
            .respondsToSelector(sel!(isLowPowerModeEnabled))
            .then(|| process.isLowPowerModeEnabled()),
        cpu_time_source: Some("CLOCK_THREAD_CPUTIME_ID".to_owned()),
        compatibility_layer: is_set(c"sysctl.proc_translated").then(|| "Rosetta".to_owned()),
        hypervisor: is_set(c"kern.hv_vmm_present").then(|| "unnamed".to_owned()),
        ..TimerFacts::default()
    }
}

/// A new thread has the default class, whatever started it. The main thread's is user-interactive
/// in an application, and lower where the process was started with a limit.
pub fn take_main_threads_class() {
    // The classes are numbers here, because the system has some that its header does not list.
    unsafe extern "C" {
        safe fn qos_class_main() -> u32;
        safe fn pthread_set_qos_class_self_np(class: u32, offset: libc::c_int) -> libc::c_int;
    }
    // A main thread with no class has the timers of a user-interactive one.
    let class = Some(qos_class_main()).filter(|&class| class != 0);
    // A failure shows in `thread_qos`, which reads the class back.
    pthread_set_qos_class_self_np(
        class.unwrap_or(libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE as u32),
        0,
    );
}

fn thread_qos() -> Option<&'static str> {
    // SAFETY: takes no pointers.
    if unsafe { libc::getpriority(libc::PRIO_DARWIN_PROCESS, 0) } > 0 {
        // The whole process is in the background, as under `taskpolicy -b`, which overrides the class.
        return Some("background");
    }
    // Read as a number, because the system has classes that its header does not list.
    let (mut class, mut offset) = (0_u32, 0);
    // SAFETY: a class is a 32-bit integer, and both integers outlive the call.
    let status = unsafe {
        libc::pthread_get_qos_class_np(
            libc::pthread_self(),
            (&raw mut class).cast(),
            &raw mut offset,
        )
    };
    let classes = [
        (libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE, "user-interactive"),
        (libc::qos_class_t::QOS_CLASS_USER_INITIATED, "user-initiated"),
        (libc::qos_class_t::QOS_CLASS_DEFAULT, "default"),
        (libc::qos_class_t::QOS_CLASS_UTILITY, "utility"),
        (libc::qos_class_t::QOS_CLASS_BACKGROUND, "background"),
        (libc::qos_class_t::QOS_CLASS_UNSPECIFIED, "unspecified"),
    ];
    classes.iter().find(|known| status == 0 && known.0 as u32 == class).map(|known| known.1)
}

/// Whether an integer of the kernel's exists and is not zero.
fn is_set(name: &CStr) -> bool {
    let (mut value, mut size) = (0 as libc::c_int, size_of::<libc::c_int>());
    // SAFETY: the name ends in a zero, the value has the size that is given, and none is written.
    let status = unsafe {
        libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &raw mut size, null_mut(), 0)
    };
    status == 0 && value != 0
}

/// The running totals as they are now.
pub fn activity() -> Activity {
    static SUSPENSION: Suspension = Suspension::new();
    let gap = TIMEBASE.to_nanos(continuous().saturating_sub(counter()));
    Activity {
        system_cpu: system_cpu(),
        own_cpu: Some(crate::library::os::posix::read(libc::CLOCK_PROCESS_CPUTIME_ID)),
        suspended: Some(SUSPENSION.total(gap)),
        ..Activity::default()
    }
}

fn system_cpu() -> Option<Nanos> {
    // SAFETY: takes no pointers. Each call adds a reference to the port, so it is made once.
    static HOST: LazyLock<u32> = LazyLock::new(|| unsafe { mach2::mach_init::mach_host_self() });

    let mut ticks = [0_u32; libc::HOST_CPU_LOAD_INFO_COUNT as usize];
    let (pointer, mut count) = (ticks.as_mut_ptr().cast(), libc::HOST_CPU_LOAD_INFO_COUNT);
    // SAFETY: the array holds the count of integers that is given, and outlives the call.
    let status =
        unsafe { libc::host_statistics(*HOST, libc::HOST_CPU_LOAD_INFO, pointer, &raw mut count) };
    let busy = [libc::CPU_STATE_USER, libc::CPU_STATE_SYSTEM, libc::CPU_STATE_NICE]
        .map(|state| Nanos::from(ticks[state as usize]));
    (status == libc::KERN_SUCCESS).then(|| busy.iter().sum::<Nanos>() * posix::statistics_tick())
}
