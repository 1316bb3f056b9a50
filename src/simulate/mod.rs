//! A limiter and a scene on the virtual clock, on a modelled host.
