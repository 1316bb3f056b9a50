//! A limiter and a scene on the real clock, in a thread.
