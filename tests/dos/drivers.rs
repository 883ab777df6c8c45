//! EMS, XMS, the mouse, the game port, the MPU-401 and the BIOS's waits.

use mode13::guest::{Regs, linear, port};
use mode13::{Button, JoystickAction, Machine, MouseAction, Time};

use crate::caller::{Caller, DATA, NAME};

const FRAME: u32 = 0xE0000;

#[test]
fn expanded_pages_show_wherever_they_are_mapped() {
    let caller = &mut Caller::new();
    let handler = caller.int(0x21, [0x3567, 0, 0, 0]);
    assert_eq!(caller.machine.peek_bytes(linear(handler.es, 10), 8), b"EMMXXXX0");
    assert_eq!(caller.int(0x67, [0x4100, 0, 0, 0]).bx, 0xE000);
    let [_, handle] = [1, 3].map(|pages| caller.int(0x67, [0x4300, pages, 0, 0]).dx);
    let map = |caller: &mut Caller, physical: u16, logical| {
        caller.int(0x67, [0x4400 | physical, logical, 0, handle]).ah()
    };
    assert_eq!(
        [(0, 2), (3, 2), (0, 3), (4, 0)].map(|(physical, logical)| map(caller, physical, logical)),
        [0, 0, 0x8A, 0x8B]
    );
    caller.machine.write::<u16>(FRAME + 5, 0xBEEF);
    assert_eq!(caller.machine.peek::<u16>(FRAME + 0xC005), 0xBEEF);
    caller.int(0x67, [0x4700, 0, 0, handle]);
    map(caller, 0, 1);
    assert_eq!(caller.machine.peek::<u16>(FRAME + 5), 0);
    caller.int(0x67, [0x4800, 0, 0, handle]);
    assert_eq!(caller.machine.peek::<u16>(FRAME + 5), 0xBEEF);

    // Eight bytes from the last of page 1 on, to conventional memory.
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    caller.put(
        NAME,
        &[words(&[8, 0]), vec![1], words(&[handle, 0x3FFF, 1]), vec![0], words(&[0, DATA, caller.segment])]
            .concat(),
    );
    assert_eq!(caller.int(0x67, [0x5700, 0, 0, 0]).ah(), 0);
    assert_eq!(caller.get(DATA, 8), [0, 0, 0, 0, 0, 0, 0xEF, 0xBE]);
    let counts = caller.int(0x67, [0x4200, 0, 0, 0]);
    assert_eq!((counts.dx - counts.bx, caller.int(0x67, [0x4300, counts.dx, 0, 0]).ah()), (4, 0x88));
}

#[test]
fn extended_memory_is_moved_to_and_the_gate_opens_the_high_area() {
    let caller = &mut Caller::new();
    assert_eq!(caller.int(0x2F, [0x4300, 0, 0, 0]).al(), 0x80);
    let entry = caller.int(0x2F, [0x4310, 0, 0, 0]);
    let far_call = [&[0x9A][..], &entry.bx.to_le_bytes(), &entry.es.to_le_bytes()].concat();
    let xms =
        |caller: &mut Caller, ax, dx| caller.run(&far_call, Regs { ax, dx, si: NAME, ..Regs::default() });
    let before = xms(caller, 0x0800, 0).dx;
    let handle = xms(caller, 0x0900, 100).dx;
    assert_eq!(before - xms(caller, 0x0800, 0).dx, 100);
    caller.put(DATA, b"data");
    caller.put(NAME, [4, 0, 0, DATA, caller.segment, handle, 2, 1].map(u16::to_le_bytes).as_flattened());
    assert_eq!(xms(caller, 0x0B00, 0).ax, 1);
    let locked = xms(caller, 0x0C00, handle);
    assert_eq!(
        caller.machine.peek_bytes((u32::from(locked.dx) << 16) + u32::from(locked.bx) + 0x1_0002, 4),
        b"data"
    );
    assert_eq!(xms(caller, 0x0A00, handle).bl(), 0xAB);

    // MOV AX,[ES:10h] is the first vector until the gate is opened.
    let wrapped = |caller: &mut Caller| {
        caller.run(&[0x26, 0xA1, 0x12, 0x00], Regs { es: 0xFFFF, ..Regs::default() }).ax
    };
    assert_eq!(wrapped(caller), 0xF000);
    xms(caller, 0x0500, 0);
    assert_eq!(wrapped(caller), 0);
}

#[test]
fn the_mouse_draws_its_cursor_and_calls_its_handler() {
    let caller = &mut Caller::new();
    caller.int(0x10, [0x13, 0, 0, 0]);
    caller.machine.write_bytes(0xA0000, &[5; 64_000]);
    // Stores AX, CX and DX, and returns far.
    caller.put(
        NAME,
        &[0x2E, 0xA3, 0x00, 0x20, 0x2E, 0x89, 0x0E, 0x02, 0x20, 0x2E, 0x89, 0x16, 0x04, 0x20, 0xCB],
    );
    for registers in [[0, 0, 0, 0], [1, 0, 0, 0], [0x0C, 0, 0x02, NAME]] {
        caller.int(0x33, registers);
    }
    caller.machine.mouse(MouseAction::Move(20, 20));
    caller.machine.mouse(MouseAction::Press(Button::Left));
    caller.int(0x15, [0x8600, 0, 0, 5000]);
    assert_eq!(caller.get(DATA, 6), [2, 340, 110].map(u16::to_le_bytes).as_flattened());
    let pixels = |caller: &Caller, x: u32, y: u32| caller.machine.peek_bytes(0xA0000 + 320 * y + x, 6);
    assert_eq!((pixels(caller, 170, 113), pixels(caller, 160, 103)), (vec![0, 15, 15, 15, 0, 5], vec![5; 6]));
    caller.int(0x33, [2, 0, 0, 0]);
    assert_eq!(caller.machine.peek_bytes(0xA0000, 64_000), [5; 64_000]);
}

#[test]
fn the_bios_waits_with_interrupts_on() {
    let caller = &mut Caller::new();
    let start = caller.machine.time();
    caller.int(0x15, [0x8300, DATA, 7, 0xA120]);
    caller.int(0x15, [0x8600, 0, 7, 0x7A10]);
    assert_eq!((caller.get(DATA, 1), caller.machine.peek::<u32>(0x46C)), (vec![0], 9));
    assert!((0.49..0.51).contains(&(caller.machine.time() - start).as_secs_f64()));
    caller.int(0x15, [0x8600, 0, 0, 15_000]);
    assert_eq!(caller.get(DATA, 1), [0x80]);
}

#[test]
fn the_game_port_times_the_stick_and_the_mpu_acknowledges() {
    let mut machine = Machine::new();
    let after = |machine: &mut Machine, micros| {
        machine.write_port(port::GAME_PORT, 0);
        machine.step(Time::from_micros(micros)).unwrap();
        machine.read_port(port::GAME_PORT)
    };
    assert_eq!(after(&mut machine, 5000), 0xFF);
    machine.joystick(JoystickAction::Stick(-100, 100));
    machine.joystick(JoystickAction::Button2(true));
    machine.step_lines(1).unwrap();
    assert_eq!([24, 25, 1124, 1125].map(|micros| after(&mut machine, micros)), [0xDF, 0xDE, 0xDE, 0xDC]);

    machine.write_port(port::MPU_STATUS, 0xFF);
    let reads = [port::MPU_STATUS, port::MPU_DATA, port::MPU_STATUS].map(|port| machine.read_port(port));
    assert_eq!((reads[0] & 0xC0, reads[1], reads[2] & 0xC0), (0, 0xFE, 0x80));
}

#[test]
fn the_mouse_reaches_the_bottom_of_fifty_rows() {
    let caller = &mut Caller::new();
    caller.int(0x10, [0x1112, 0, 0, 0]);
    caller.int(0x33, [0, 0, 0, 0]);
    caller.int(0x33, [4, 0, 0, 1000]);
    assert_eq!(caller.int(0x33, [3, 0, 0, 0]).dx / 8, 49);
}
