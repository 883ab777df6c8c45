//! A guest's life on its own stack: start, suspend, exit and panic.
//!
//! The host and the guest pass the one [`Board`] back and forth, so whoever runs owns the machine.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::{Pc, interrupts};
use crate::board::{Board, Crash};
use crate::hardware::event::EventKind;
use crate::time::{Goal, Time};

/// As much as a main thread has. Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;
/// What the destructors of a dropped machine's guest may take.
const TIME_TO_UNWIND: Time = Time::from_secs(10);
const VECTOR_TABLE_BYTES: usize = 1024;

pub type Main = Box<dyn FnOnce(&mut Pc)>;
pub type Suspender = Yielder<Resume, Box<Board>>;

pub enum Resume {
    Run(Box<Board>),
    /// The machine is being dropped. The guest's destructors still get to use it.
    Unwind(Box<Board>),
}

/// Payloads that unwind a guest's stack without being panics.
struct Exit(u8);
struct Dropped;

/// Whose stack is being unwound. The thread can only say that some stack on it is, the host's or any guest's.
pub struct Unwinding {
    own: bool,
    others: bool,
}

/// The host's end of a guest.
pub struct Process {
    /// Absent only while the guest is running.
    board: Option<Box<Board>>,
    coroutine: Option<Coroutine<Resume, Box<Board>, ()>>,
}

impl Process {
    pub fn new(board: Board, main: Option<Main>, args: Vec<String>) -> Process {
        let stack = DefaultStack::new(STACK_BYTES).expect("there is address space for a stack");
        let coroutine = Coroutine::with_stack(stack, move |host: &Suspender, first| {
            let Resume::Run(board) = first else { return };
            let (interrupts, shared) = (interrupts::State::new(), Default::default());
            let pc = &mut Pc {
                board: Some(board),
                host,
                args,
                interrupts,
                shared,
                unwinding: Unwinding { own: false, others: thread::panicking() },
            };
            let mut payload = catch(|| pc.live(main));
            if !payload.is::<Dropped>() {
                payload = catch(|| pc.end(Err(Crash::Panic(message(&*payload)))));
            }
            drop(payload);
        });
        Process { board: Some(Box::new(board)), coroutine: Some(coroutine) }
    }

    pub fn board(&self) -> &Board {
        self.board.as_ref().expect("a suspended guest has given the board back")
    }

    pub fn board_mut(&mut self) -> &mut Board {
        self.board.as_mut().expect("a suspended guest has given the board back")
    }

    /// Runs the guest until the bus's deadline.
    pub fn resume(&mut self) {
        if let Some((board, coroutine)) = self.board.take().zip(self.coroutine.as_mut())
            && let CoroutineResult::Yield(board) = coroutine.resume(Resume::Run(board))
        {
            self.board = Some(board);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let Some((mut board, mut coroutine)) = self.board.take().zip(self.coroutine.take()) else { return };
        let end = board.bus.now() + TIME_TO_UNWIND;
        while board.bus.now() < end {
            board.bus.drain_events().for_each(drop);
            board.bus.set_goal(Goal::time(end));
            let CoroutineResult::Yield(back) = coroutine.resume(Resume::Unwind(board)) else { return };
            board = back;
        }
        // A destructor is waiting for what will never come, and to unwind out of it would abort.
        std::mem::forget(coroutine);
    }
}

enum Never {}

fn catch(endless: impl FnOnce() -> Never) -> Box<dyn Any + Send> {
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(endless));
    payload
}

fn message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
}

impl Pc<'_> {
    fn live(&mut self, main: Option<Main>) -> Never {
        if let Some(main) = main {
            let args = self.args.clone();
            let status = self.run_program(args, main);
            self.bus().log(EventKind::Exit(status));
            self.end(Ok(status));
        }
        loop {
            self.halt();
        }
    }

    /// After an exit the BIOS goes on ticking, as at the DOS prompt. After a panic only the beam moves.
    fn end(&mut self, ending: Result<u8, Crash>) -> Never {
        self.unwinding.own = false;
        let alive = ending.is_ok();
        self.board().signs.ending = Some(ending);
        self.bus().stop_now();
        self.set_interrupts(alive);
        self.live(None)
    }

    /// Runs another guest to its end, as DOS runs a child program, and returns its exit status.
    /// Vectors that it left hooked are put back, and the values that it shared are dropped.
    pub fn run_program(&mut self, args: Vec<String>, main: impl FnOnce(&mut Pc)) -> u8 {
        let mut vectors = [0; VECTOR_TABLE_BYTES];
        self.bus().read_bytes(0, &mut vectors);
        let (args, interrupts) = (std::mem::replace(&mut self.args, args), self.interrupts.clone());
        let shared = self.shared.values.len();
        let status = match panic::catch_unwind(AssertUnwindSafe(|| main(self))) {
            Ok(()) => 0,
            Err(payload) => payload.downcast::<Exit>().unwrap_or_else(|other| panic::resume_unwind(other)).0,
        };
        self.unwinding.own = false;
        self.bus().write_bytes(0, &vectors);
        self.restore_interrupts(interrupts);
        self.args = args;
        self.shared.values.truncate(shared);
        status
    }

    /// Ends the program with this status. Returning from the guest's function is `exit(0)`.
    pub fn exit(&mut self, status: u8) -> ! {
        self.unwind(Box::new(Exit(status)))
    }

    #[cold]
    pub(super) fn suspend(&mut self) {
        let board = self.board.take().expect("a running guest has the board");
        self.unwinding.own |= thread::panicking() && !self.unwinding.others;
        let resume = self.host.suspend(board);
        self.unwinding.others = thread::panicking() && !self.unwinding.own;
        let is_dropped = matches!(resume, Resume::Unwind(_));
        let (Resume::Run(board) | Resume::Unwind(board)) = resume;
        self.board = Some(board);
        if is_dropped && !self.unwinding.own {
            self.unwind(Box::new(Dropped));
        }
    }

    fn unwind(&mut self, payload: Box<dyn Any + Send>) -> ! {
        self.unwinding.own = true;
        panic::resume_unwind(payload)
    }
}
