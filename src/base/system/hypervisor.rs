//! The hypervisor, as an x86 processor names it.

use std::arch::x86_64::__cpuid;

/// Among Hyper-V's privileges, the one that only the host's own system has.
const MANAGES_PROCESSORS: u32 = 1 << 12;

/// The hypervisor, when this is a virtual machine.
pub fn hypervisor() -> Option<String> {
    if __cpuid(1).ecx >> 31 == 0 {
        return None;
    }
    let leaf = __cpuid(0x4000_0000);
    let vendor = [leaf.ebx, leaf.ecx, leaf.edx].map(u32::to_le_bytes).concat();
    name(&String::from_utf8_lossy(&vendor), __cpuid(0x4000_0003).ebx).map(str::to_owned)
}

fn name(vendor: &str, privileges: u32) -> Option<&str> {
    Some(match vendor.trim_matches(['\0', ' ']) {
        // Windows 11 runs on Hyper-V on most real machines, for its security features.
        "Microsoft Hv" if privileges & MANAGES_PROCESSORS != 0 => return None,
        "Microsoft Hv" => "Hyper-V",
        "KVMKVMKVM" => "KVM",
        "VMwareVMware" => "VMware",
        "XenVMMXenVMM" => "Xen",
        "VBoxVBoxVBox" => "VirtualBox",
        "TCGTCGTCGTCG" => "QEMU",
        "" => "unnamed",
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_system_that_hosts_hyper_v_is_no_virtual_machine() {
        assert_eq!(name("Microsoft Hv", MANAGES_PROCESSORS), None);
        assert_eq!(name("Microsoft Hv", 0), Some("Hyper-V"));
        assert_eq!(name("KVMKVMKVM\0\0\0", u32::MAX), Some("KVM"));
    }
}
