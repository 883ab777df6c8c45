//! Turning a function into the host's instructions, and calling it. This is all the crate's `unsafe`.
//!
//! Generated code is given live `&mut`s to three arrays of fixed size, and a `&` that it only passes on. It is
//! sound if it stays inside those arrays, calls only what it should, and never traps.
//!
//! - The frame is reached only at constant slots, all below `slot::COUNT`.
//! - RAM and its marks are reached only in `memory.rs`. The whole 64-bit address is first compared with RAM's
//!   size, or else the offset is with what a constant base leaves of that. A patched operand's address is a
//!   constant, which is checked as the code is written.
//! - Video memory is reached only there too, at an offset that has been cut to 16 bits.
//! - A check or a mask is dropped only where `Word` knows that the bits cannot be set: from constants, other
//!   masks, the width of a load, or the width of a variable, which `region.rs` asserts at each assignment.
//!   Nothing that the guest or the frame holds is trusted.
//! - It calls [`load_upper`], which is safe code, and [`apply`], with a function from the instruction tables.
//!   No guest value is ever a host address, and a guest's indirect jump only chooses among blocks by comparing.
//! - A large stack frame is probed page by page, so it cannot step over the guard.
//! - Divisors are made safe, and floats become integers by saturating, so no instruction can trap.
#![allow(unsafe_code)]

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Signature, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::frame::{Frame, slot};
use super::region::Written;
use crate::hardware::bus::Direct;
use crate::hardware::high_memory::HighMemory;
use crate::hardware::ram::Cells;
use crate::hardware::vga::Planes;

type Entrance = unsafe extern "C" fn(&mut [u64; slot::COUNT], &mut Cells, &mut Planes, &HighMemory);

/// The host's instruction set.
#[derive(Clone)]
pub struct Host(pub OwnedTargetIsa);

impl Host {
    /// Nothing if Cranelift has no back end for it, or if its numbers are not laid out as the code expects.
    pub fn find() -> Option<Host> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("unwind_info", if cfg!(windows) { "true" } else { "false" }).ok()?;
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        // Without a rounding instruction, Cranelift would look for the C library's, and panic if it is not there.
        (cfg!(all(target_pointer_width = "64", target_endian = "little")) && isa.has_round())
            .then_some(Host(isa))
    }

    /// That of an [`Entrance`].
    pub fn signature(&self) -> Signature {
        Signature {
            params: vec![AbiParam::new(types::I64); 4],
            returns: Vec::new(),
            call_conv: self.0.default_call_conv(),
        }
    }
}

/// Lets generated code call a Rust function, whose own calling convention is not defined.
#[allow(improper_ctypes_definitions, reason = "the pointer is only passed along")]
pub extern "C" fn apply(function: fn(f64, f64) -> f64, left: f64, right: f64) -> f64 {
    function(left, right)
}

pub extern "C" fn load_upper(high: &HighMemory, address: u64, length: u64) -> u64 {
    high.load(address as u32, length as u32)
}

/// A function in executable memory, which is given back when this is dropped.
pub struct Native {
    module: Option<JITModule>,
    entrance: Option<Entrance>,
}

impl Native {
    /// Gives nothing if the host refuses executable memory.
    pub fn assemble(host: &Host, function: Written) -> Option<Native> {
        let module = JITModule::new(JITBuilder::with_isa(host.0.clone(), default_libcall_names()));
        let mut native = Native { module: Some(module), entrance: None };
        let module = native.module.as_mut()?;
        let name = module.declare_anonymous_function(&host.signature()).ok()?;
        let defined = module.define_function(name, &mut Context::for_function(function.into_function()));
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was compiled with this signature, in the host's C convention.
        native.entrance =
            Some(unsafe { std::mem::transmute::<*const u8, Entrance>(module.get_finalized_function(name)) });
        Some(native)
    }

    #[inline]
    pub fn run(&self, frame: &mut Frame, direct: &mut Direct) {
        if let Some(entrance) = self.entrance {
            // SAFETY: the module is alive, and the top of this file says why the code is sound.
            unsafe { entrance(&mut frame.0, direct.cells, &mut direct.card.planes, direct.high) }
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the only pointer into it is `entrance`, and `run` borrows `self` for as long as it is in use.
            unsafe { module.free_memory() }
        }
    }
}
