//! A monitor's refresh rate as a fraction. The older calls, which the toolkit uses, cut 59.94 to 59.

use std::ptr::null_mut;

use windows_sys::Win32::Devices::Display::{
    DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME, DISPLAYCONFIG_DEVICE_INFO_HEADER,
    DISPLAYCONFIG_MODE_INFO, DISPLAYCONFIG_PATH_INFO, DISPLAYCONFIG_SOURCE_DEVICE_NAME,
    DisplayConfigGetDeviceInfo, GetDisplayConfigBufferSizes, QDC_ONLY_ACTIVE_PATHS,
    QueryDisplayConfig,
};
use windows_sys::Win32::Foundation::ERROR_SUCCESS;

/// The rate of the monitor with this device name, such as `\\.\DISPLAY1`.
pub fn exact_refresh_hz(monitor: &str) -> Option<f64> {
    let paths = active_paths()?;
    let path = paths.iter().find(|path| source_name(path).as_deref() == Some(monitor))?;
    let rate = path.targetInfo.refreshRate;
    (rate.Numerator > 0 && rate.Denominator > 0)
        .then(|| f64::from(rate.Numerator) / f64::from(rate.Denominator))
}

/// Fails in a remote session, and if a monitor is plugged in between the two calls.
fn active_paths() -> Option<Vec<DISPLAYCONFIG_PATH_INFO>> {
    let (mut path_count, mut mode_count) = (0, 0);
    // SAFETY: both counts outlive the call.
    let status = unsafe {
        GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &raw mut path_count, &raw mut mode_count)
    };
    if status != ERROR_SUCCESS {
        return None;
    }
    let mut paths = vec![DISPLAYCONFIG_PATH_INFO::default(); path_count as usize];
    let mut modes = vec![DISPLAYCONFIG_MODE_INFO::default(); mode_count as usize];
    // SAFETY: each list has as many entries as its count says, and this flag takes no topology.
    let status = unsafe {
        QueryDisplayConfig(
            QDC_ONLY_ACTIVE_PATHS,
            &raw mut path_count,
            paths.as_mut_ptr(),
            &raw mut mode_count,
            modes.as_mut_ptr(),
            null_mut(),
        )
    };
    paths.truncate(path_count as usize);
    (status == ERROR_SUCCESS).then_some(paths)
}

fn source_name(path: &DISPLAYCONFIG_PATH_INFO) -> Option<String> {
    let mut request = DISPLAYCONFIG_SOURCE_DEVICE_NAME {
        header: DISPLAYCONFIG_DEVICE_INFO_HEADER {
            r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME,
            size: size_of::<DISPLAYCONFIG_SOURCE_DEVICE_NAME>() as u32,
            adapterId: path.sourceInfo.adapterId,
            id: path.sourceInfo.id,
        },
        ..Default::default()
    };
    // SAFETY: the request starts with its header, which gives its type and its whole size.
    let status = unsafe { DisplayConfigGetDeviceInfo((&raw mut request).cast()) };
    let name = request.viewGdiDeviceName.split(|&unit| unit == 0).next()?;
    (status == 0).then(|| String::from_utf16_lossy(name))
}
