//! The Vulkan layer. The layouts are those of `vulkan_core.h` and `vk_layer.h`.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::drivers;
use super::frames::{compile, driver_wait, present_to};
use super::lookup::Address;
use crate::library::probe::ring::Path;

/// An instance, a device or a queue. It points at a word that its whole family shares.
type Object = *const u64;
type GetAddress = unsafe extern "C" fn(Object, *const c_char) -> Address;

const SUCCESS: i32 = 0;
const INITIALIZATION_FAILED: i32 = -3;
const LOADER_INSTANCE_CREATE_INFO: i32 = 47;
const LOADER_DEVICE_CREATE_INFO: i32 = 48;
const LAYER_LINK_INFO: i32 = 0;

/// The start of any create info. Only the loader's own have a `purpose` and a `link`.
#[repr(C)]
struct Chained {
    kind: i32,
    next: *mut Chained,
    purpose: i32,
    link: *const Link,
}

#[repr(C)]
struct Link {
    next: *const Link,
    instance_address: GetAddress,
    /// In an instance's link this is another function, which we do not use.
    device_address: Option<GetAddress>,
}

#[repr(C)]
struct Negotiation {
    kind: i32,
    next: Address,
    version: u32,
    instance_address: Option<GetAddress>,
    device_address: Option<GetAddress>,
    physical_device_address: Option<GetAddress>,
}

#[repr(C)]
struct SwapchainInfo {
    kind: i32,
    next: Address,
    flags: u32,
    surface: u64,
}

#[repr(C)]
struct PresentInfo {
    kind: i32,
    next: Address,
    semaphore_count: u32,
    semaphores: Address,
    swapchain_count: u32,
    swapchains: *const u64,
}

/// A list that is read without a lock, because nothing leaves it. The newest entry for a key counts.
struct Registry<T>(AtomicPtr<Entry<T>>);

struct Entry<T> {
    key: u64,
    value: T,
    older: *mut Entry<T>,
}

impl<T: Copy> Registry<T> {
    const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    fn add(&self, key: u64, value: T) {
        let entry = Box::leak(Box::new(Entry { key, value, older: null_mut() }));
        self.0.update(Release, Acquire, |older| {
            entry.older = older;
            &raw mut *entry
        });
    }

    fn get(&self, key: u64) -> Option<T> {
        // SAFETY: an entry is whole before it is listed, and is never changed or freed.
        let follow = |entry: *mut Entry<T>| unsafe { entry.as_ref() };
        let mut entries =
            std::iter::successors(follow(self.0.load(Acquire)), |at| follow(at.older));
        entries.find(|entry| entry.key == key).map(|entry| entry.value)
    }
}

#[derive(Clone, Copy)]
struct Device {
    address: GetAddress,
    /// The next layer's functions, in the order of [`NAMES`].
    next: [Address; NAMES.len()],
}

static INSTANCES: Registry<(Object, GetAddress)> = Registry::new();
static DEVICES: Registry<Device> = Registry::new();
/// The surface of each swapchain. A window keeps its surface when it is resized.
static SURFACES: Registry<u64> = Registry::new();

fn family(object: Object) -> u64 {
    // SAFETY: the loader passes null or a live object.
    unsafe { object.as_ref() }.copied().unwrap_or(0)
}

/// Each entry is a function of a device or a queue, and what we do around `call`.
macro_rules! hooks {
    ($($name:ident($($arg:ident: $type:ty),*) = |$call:ident| $around:expr;)*) => {
        const NAMES: &[&str] = &[$(concat!(stringify!($name), "\0")),*];

        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        enum Place { $($name),* }

        $(#[allow(non_snake_case)]
        unsafe extern "C" fn $name(object: Object, $($arg: $type),*) -> i32 {
            type Function = unsafe extern "C" fn(Object, $($type),*) -> i32;
            let next = DEVICES.get(family(object)).map(|device| device.next[Place::$name as usize]);
            let Some(next) = next.filter(|next| !next.is_null()) else { return INITIALIZATION_FAILED };
            // SAFETY: it is the next layer's function of this name, and the arguments are the game's.
            let $call = || unsafe { transmute::<Address, Function>(next)(object, $($arg),*) };
            $around
        })*

        /// Ours in the place of what the next layer gave, if it gave anything.
        fn stand_in(name: &CStr, next: Address) -> Address {
            $(if !next.is_null() && name.to_bytes() == stringify!($name).as_bytes() {
                return $name as Address;
            })*
            next
        }
    };
}

hooks! {
    vkQueuePresentKHR(info: *const PresentInfo) = |call| present(info, call);
    vkCreateSwapchainKHR(info: *const SwapchainInfo, allocator: Address, made: *mut u64) =
        |call| note_swapchain(call(), info, made);
    vkAcquireNextImageKHR(chain: u64, time: u64, semaphore: u64, fence: u64, index: Address) =
        |call| driver_wait(call);
    vkAcquireNextImage2KHR(info: Address, index: Address) = |call| driver_wait(call);
    vkWaitForFences(count: u32, fences: Address, all: u32, time: u64) = |call| driver_wait(call);
    vkWaitSemaphores(info: Address, time: u64) = |call| driver_wait(call);
    vkWaitSemaphoresKHR(info: Address, time: u64) = |call| driver_wait(call);
    vkWaitForPresentKHR(chain: u64, id: u64, time: u64) = |call| driver_wait(call);
    vkWaitForPresent2KHR(chain: u64, info: Address) = |call| driver_wait(call);
    vkQueueWaitIdle() = |call| driver_wait(call);
    vkDeviceWaitIdle() = |call| driver_wait(call);
    vkCreateShaderModule(info: Address, allocator: Address, made: Address) = |call| compile(call);
    vkCreateShadersEXT(count: u32, infos: Address, allocator: Address, made: Address) = |call| compile(call);
    vkCreateGraphicsPipelines(cache: u64, count: u32, infos: Address, allocator: Address, made: Address) =
        |call| compile(call);
    vkCreateComputePipelines(cache: u64, count: u32, infos: Address, allocator: Address, made: Address) =
        |call| compile(call);
    vkCreateRayTracingPipelinesKHR(
        deferred: u64, cache: u64, count: u32, infos: Address, allocator: Address, made: Address
    ) = |call| compile(call);
}

fn present(info: *const PresentInfo, call: impl FnOnce() -> i32) -> i32 {
    // SAFETY: the game passes a present info that lists as many swapchains as it says.
    let chains =
        unsafe { (0..(*info).swapchain_count).map(|at| *(*info).swapchains.add(at as usize)) };
    let mut surfaces = chains.map(|chain| SURFACES.get(chain).unwrap_or(chain));
    let Some(first) = surfaces.next() else { return call() };
    // Only errors are negative. A swapchain that no longer suits its window still shows the frame.
    present_to(Path::Vulkan, first, surfaces, call, |&status| status >= SUCCESS)
}

/// Tells the recorder which GPU the game has chosen.
unsafe fn describe(gpu: Object, instance: Object, address: GetAddress) {
    /// `VkPhysicalDeviceProperties`, with more than enough room for its limits.
    #[repr(C, align(8))]
    struct Properties {
        api_version: u32,
        driver_version: u32,
        vendor: u32,
        device_and_kind: [u32; 2],
        name: [u8; 256],
        rest: [u8; 1_024],
    }
    const NVIDIA: u32 = 0x10de;
    type Get = unsafe extern "C" fn(Object, *mut Properties);
    // SAFETY: the next layer answers with the function named, and the struct holds only numbers.
    let found = unsafe {
        let get = address(instance, c"vkGetPhysicalDeviceProperties".as_ptr());
        let Some(get) = transmute::<Address, Option<Get>>(get) else { return };
        let mut found = std::mem::zeroed::<Properties>();
        get(gpu, &raw mut found);
        found
    };
    let usual = |it: u32| format!("{}.{}.{}", it >> 22, it >> 12 & 0x3ff, it & 0xfff);
    let version = match found.driver_version {
        it if found.vendor == NVIDIA => {
            format!("{}.{}.{:02}", it >> 22, it >> 14 & 0xff, it >> 6 & 0xff)
        }
        it => usual(it),
    };
    let driver = format!("Vulkan {}, driver {version}", usual(found.api_version));
    drivers::describe(&found.name, driver.as_bytes());
}

fn note_swapchain(status: i32, info: *const SwapchainInfo, made: *mut u64) -> i32 {
    if status == SUCCESS {
        // SAFETY: the driver has just read the one and written the other.
        unsafe { SURFACES.add(*made, (*info).surface) };
    }
    status
}

/// Takes our link from the chain in a create info, which leaves the next layer's at its front.
unsafe fn take_link<'a>(info: *mut Chained, kind: i32) -> Option<&'a Link> {
    // SAFETY: every struct in the chain starts with a kind and a next, and the kind says the rest.
    unsafe {
        let mut at = (*info).next;
        while !at.is_null() && ((*at).kind != kind || (*at).purpose != LAYER_LINK_INFO) {
            at = (*at).next;
        }
        let link = at.as_ref()?.link.as_ref()?;
        (*at).link = link.next;
        Some(link)
    }
}

unsafe extern "C" fn create_instance(
    info: *mut Chained,
    memory: Address,
    made: *mut Object,
) -> i32 {
    type Create = unsafe extern "C" fn(*mut Chained, Address, *mut Object) -> i32;
    // SAFETY: the loader passes its chain, and the next layer answers with the function named.
    unsafe {
        let Some(link) = take_link(info, LOADER_INSTANCE_CREATE_INFO) else {
            return INITIALIZATION_FAILED;
        };
        let address = link.instance_address;
        let next = address(std::ptr::null(), c"vkCreateInstance".as_ptr());
        let next = transmute::<Address, Option<Create>>(next);
        let status = next.map_or(INITIALIZATION_FAILED, |next| next(info, memory, made));
        if status == SUCCESS {
            INSTANCES.add(family(*made), (*made, address));
        }
        status
    }
}

unsafe extern "C" fn create_device(
    gpu: Object,
    info: *mut Chained,
    memory: Address,
    made: *mut Object,
) -> i32 {
    type Create = unsafe extern "C" fn(Object, *mut Chained, Address, *mut Object) -> i32;
    // SAFETY: as for an instance.
    unsafe {
        let Some(&Link { instance_address, device_address: Some(address), .. }) =
            take_link(info, LOADER_DEVICE_CREATE_INFO)
        else {
            return INITIALIZATION_FAILED;
        };
        let instance = INSTANCES.get(family(gpu)).map_or(std::ptr::null(), |found| found.0);
        let next = instance_address(instance, c"vkCreateDevice".as_ptr());
        let next = transmute::<Address, Option<Create>>(next);
        let status = next.map_or(INITIALIZATION_FAILED, |next| next(gpu, info, memory, made));
        if status == SUCCESS {
            let next = std::array::from_fn(|at| address(*made, NAMES[at].as_ptr().cast()));
            DEVICES.add(family(*made), Device { address, next });
            if !instance.is_null() && super::process::is_recorded() {
                describe(gpu, instance, instance_address);
            }
        }
        status
    }
}

unsafe extern "C" fn instance_address(instance: Object, name: *const c_char) -> Address {
    // SAFETY: the loader passes a string, and null or an instance that we saw being made.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetInstanceProcAddr" => instance_address as Address,
            b"vkGetDeviceProcAddr" => device_address as Address,
            b"vkCreateInstance" => create_instance as Address,
            b"vkCreateDevice" => create_device as Address,
            _ => {
                INSTANCES.get(family(instance)).map_or(null_mut(), |(_, next)| next(instance, name))
            }
        }
    }
}

unsafe extern "C" fn device_address(device: Object, name: *const c_char) -> Address {
    // SAFETY: the loader passes a string, and a device that we saw being made.
    unsafe {
        if CStr::from_ptr(name) == c"vkGetDeviceProcAddr" {
            return device_address as Address;
        }
        let next = DEVICES.get(family(device)).map(|found| (found.address)(device, name));
        stand_in(CStr::from_ptr(name), next.unwrap_or(null_mut()))
    }
}

/// The manifest names this function to the loader.
#[unsafe(no_mangle)]
unsafe extern "C" fn tickscope_negotiate_layer(terms: *mut Negotiation) -> i32 {
    // SAFETY: the loader passes its struct for us to fill.
    let Some(terms) = unsafe { terms.as_mut() }.filter(|terms| terms.version >= 2) else {
        return INITIALIZATION_FAILED;
    };
    terms.version = 2;
    terms.instance_address = Some(instance_address);
    terms.device_address = Some(device_address);
    terms.physical_device_address = None;
    SUCCESS
}
