//! Where in its code another process's thread runs. The kernel takes the samples, with no signal.

cfg_select! {
    target_os = "linux" => {
        mod code_map;
        mod elf;
        mod sampler;
        pub use code_map::CodeMap;
        pub use sampler::Sampler;
    }
    _ => {
        mod elsewhere;
        pub use elsewhere::{CodeMap, Sampler};
    }
}

mod sample;

pub use sample::{Code, CodeSample, SAMPLE_PERIOD};
