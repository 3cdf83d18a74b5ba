//! `flagstone play`, `flagstone scores`, and the menu that `flagstone` alone opens.

use super::Finish;
use super::lines::Input;
use crate::game::GameKind;
use crate::player::PlayerSpec;
use crate::text::{Field, Home, Setup, Start, plain, scores, screen};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "\
PLAYER is one of:
  human, human:NAME          a person; scores are kept by name
  level:1 to level:10        from a beginner to full strength
  random, greedy, minimax    the simple players
  engine                     the engine, for a second a move unless a time is set
  cmd:COMMAND, ./PROGRAM     an external engine

Examples:
  flagstone play gomoku --rule renju --first human:Ann --second level:7
  flagstone play connect4 --first level:3 --second human")]
pub(super) struct Arguments {
    /// The game to play
    #[arg(required_unless_present_any = ["resume", "load"])]
    game: Option<GameKind>,
    /// Who moves first, as black or green [default: human]
    #[arg(long, value_name = "PLAYER", requires = "game")]
    first: Option<PlayerSpec>,
    /// Who moves second, as white or pink [default: level:5]
    #[arg(long, value_name = "PLAYER", requires = "game")]
    second: Option<PlayerSpec>,
    /// The board, such as 20 or 8x7 [default: 15x15 or 7x6]
    #[arg(long, value_name = "WxH", requires = "game")]
    size: Option<String>,
    /// Gomoku's rule: freestyle, standard, renju, caro or standard-caro [default: freestyle]
    #[arg(long, requires = "game")]
    rule: Option<String>,
    /// Each side's time for a move, such as 500ms or 30s
    #[arg(long, value_name = "TIME", requires = "game")]
    turn_time: Option<String>,
    /// Each side's time for the whole game, such as 5m
    #[arg(long, value_name = "TIME", requires = "game")]
    game_time: Option<String>,
    /// Makes the computer's choices the same on every run
    #[arg(long, value_name = "N", requires = "game")]
    seed: Option<u64>,
    /// Go on with the last unfinished game
    #[arg(long = "continue", conflicts_with_all = ["game", "load"])]
    resume: bool,
    /// Open a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "game")]
    load: Option<PathBuf>,
    #[command(flatten)]
    front_end: FrontEnd,
}

#[derive(clap::Args)]
pub(super) struct FrontEnd {
    /// Print the board and prompt line by line, even on a terminal
    #[arg(long)]
    plain: bool,
}

impl Arguments {
    fn setup(&self, kind: GameKind) -> Result<Setup, String> {
        let mut setup = Setup::default();
        setup.kind = kind;
        for (seat, chosen) in setup.seats.iter_mut().zip([&self.first, &self.second]) {
            if let Some(chosen) = chosen {
                seat.clone_from(chosen);
            }
        }
        if kind == GameKind::Connect4 && self.rule.is_some() {
            return Err("--rule is for Gomoku only".into());
        }
        let size = if kind == GameKind::Gomoku { Field::GomokuSize } else { Field::Connect4Size };
        let options = [
            ("--size", size, &self.size),
            ("--rule", Field::Rule, &self.rule),
            ("--turn-time", Field::TurnTime, &self.turn_time),
            ("--game-time", Field::GameTime, &self.game_time),
        ];
        for (option, field, text) in options {
            let Some(text) = text else { continue };
            setup.set(field, text).map_err(|cause| format!("{option}: {cause}"))?;
        }
        Ok(setup)
    }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let start = match (arguments.game, &arguments.load) {
        (Some(kind), _) => Start::New(arguments.setup(kind)?, arguments.seed),
        (None, Some(path)) => Start::Load(path.clone()),
        (None, None) => Start::Continue,
    };
    arguments.front_end.open(Some(start))
}

impl FrontEnd {
    /// Plays the game that `start` begins, or with none, shows the menu.
    pub(super) fn open(&self, start: Option<Start>) -> Finish {
        let is_typed = io::stdin().is_terminal();
        let is_dumb = std::env::var_os("TERM")
            .map_or(!cfg!(windows), |term| term == "dumb" || term.is_empty());
        if self.plain || is_dumb || !is_typed || !io::stdout().is_terminal() {
            let lines = Input::new(io::stdin())
                .map(|line| line.unwrap_or_else(|fault| format!("({fault})")));
            plain::run(&Home::find(), start, lines, is_typed)?;
        } else {
            screen::run(&Home::find(), start)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn show_scores() -> Finish {
    write!(io::stdout(), "{}", scores::report(&Home::find())?)?;
    Ok(ExitCode::SUCCESS)
}
