//! GUESS, after listing 2-1 of André LaMothe's *Black Art of 3D Game Programming*: an event loop that
//! does nothing until there is input.

use std::num::IntErrorKind;

use mode13::guest::{Pc, bda};
use mode13::kit::Rand;
use mode13::kit::console::{print, read_line};

use super::arguments::Syntax;

/// Thinks of a number and takes guesses until one is right.
pub fn main(pc: &mut Pc) {
    Syntax::new("guess").read(pc, |_, _| None);
    print(pc, "\nI'm thinking of a number from 1-100.");
    print(pc, "\nTry and guess it!\n");

    let mut rand = Rand::seeded(pc.read(bda::TICKS));
    let number = i32::from(1 + rand.rand() % 100);

    for tries in 1.. {
        let guess = ask(pc);
        if guess > number {
            print(pc, "\nToo big!\n");
        } else if guess < number {
            print(pc, "\nToo small!\n");
        } else {
            return print(pc, &format!("\nYou guessed the number in {tries} tries!!!\n"));
        }
    }
}

/// Asks until the answer is a number.
fn ask(pc: &mut Pc) -> i32 {
    loop {
        print(pc, "\nWhat's your guess?");
        match read_line(pc).trim().parse::<i32>() {
            Ok(guess) => return guess,
            Err(error) => match error.kind() {
                IntErrorKind::PosOverflow => return i32::MAX,
                IntErrorKind::NegOverflow => return i32::MIN,
                _ => print(pc, "\nThat's not a number!\n"),
            },
        }
    }
}
