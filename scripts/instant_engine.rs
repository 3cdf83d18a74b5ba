//! An engine that takes no time, for measuring a match runner: `measure_matches.py` builds it.
//! It plays the first empty point in one fixed order, so every runner gets the same games.

use std::io::{BufRead, Write};

const SIDE: usize = 15;

fn main() {
    let mut taken = [false; SIDE * SIDE];
    let index = |text: &str| {
        let mut numbers = text.split(',').map(|number| number.parse::<usize>().ok());
        Some(numbers.next()?? + SIDE * numbers.next()??)
    };
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        if let Some(stone) = index(if command == "TURN" { rest } else { command }) {
            taken[stone] = true;
        }
        let reply = match command {
            "ABOUT" => "name=\"instant\"\n".to_string(),
            "START" | "RESTART" => {
                taken.fill(false);
                "OK\n".to_string()
            }
            "BEGIN" | "TURN" | "DONE" => {
                let mut order = (0..taken.len()).map(|step| step * 97 % (SIDE * SIDE));
                let point = order.find(|&point| !taken[point]).expect("the board is not full");
                taken[point] = true;
                format!("{},{}\n", point % SIDE, point / SIDE)
            }
            "END" => return,
            _ => continue,
        };
        std::io::stdout().write_all(reply.as_bytes()).expect("the runner is listening");
    }
}
