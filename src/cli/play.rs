//! `flagstone play`, `flagstone scores`, and the menu that `flagstone` alone opens.

use super::Finish;
use super::lines::Input;
use crate::game::GameKind;
use crate::player::PlayerSpec;
use crate::storage::text::encoding_named;
use crate::text::study::Study;
use crate::text::{Field, Home, Request, Setup, Start, plain, scores, screen};
use clap::ValueEnum;
use encoding_rs::Encoding;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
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
  flagstone play gomoku --opening-rule swap2
  flagstone play connect4 --first level:3 --second human
  flagstone play \"1. h8 i9 2. j8\" --rule renju --second level:8")]
pub(super) struct Arguments {
    /// `gomoku` or `connect4` for a new game; or moves, a link or a file, as for --load
    #[arg(required_unless_present_any = ["resume", "load"], value_name = "GAME")]
    words: Vec<PathBuf>,
    /// Who moves first, as black or green [default: human]
    #[arg(long, value_name = "PLAYER")]
    first: Option<PlayerSpec>,
    /// Who moves second, as white or pink [default: level:5]
    #[arg(long, value_name = "PLAYER")]
    second: Option<PlayerSpec>,
    /// The board, such as 20 or 8x7 [default: 15x15 or 7x6]
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Gomoku's rule: freestyle, standard, renju, caro or standard-caro [default: freestyle]
    #[arg(long)]
    rule: Option<String>,
    /// How Gomoku begins: pro, long-pro, swap1, swap, swap2, rif, yamaguchi, soosyrv-8 or
    /// taraguchi-10. The last four imply --rule renju [default: none]
    #[arg(long, value_name = "NAME")]
    opening_rule: Option<String>,
    /// Each side's time for a move, such as 500ms or 30s
    #[arg(long, value_name = "TIME")]
    turn_time: Option<String>,
    /// Each side's time for the whole game, such as 5m
    #[arg(long, value_name = "TIME")]
    game_time: Option<String>,
    /// Makes the computer's choices the same on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Go on with the last unfinished game
    #[arg(long = "continue", conflicts_with_all = [
        "words", "load", "game", "encoding", "first", "second", "size", "rule", "opening_rule", "turn_time", "game_time", "seed",
    ])]
    resume: bool,
    /// Open a saved game or a library, or moves or a link in place of a file
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    load: Option<PathBuf>,
    /// Open this game of the file, counted from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// The encoding of the file's text, such as gbk or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    front_end: FrontEnd,
}

#[derive(clap::Args, Default)]
pub(super) struct FrontEnd {
    /// Print the board and prompt line by line, even on a terminal
    #[arg(long)]
    plain: bool,
}

impl Arguments {
    /// The choices that a new game and a loaded one share.
    fn setup(&self, board: &[(&str, Field, &Option<String>)]) -> Result<Setup, String> {
        let mut setup = Setup::default();
        let times = [
            ("--turn-time", Field::TurnTime, &self.turn_time),
            ("--game-time", Field::GameTime, &self.game_time),
        ];
        for (option, field, text) in board.iter().chain(&times) {
            let Some(text) = text else { continue };
            setup.set(*field, text).map_err(|cause| format!("{option}: {cause}"))?;
        }
        Ok(setup)
    }

    fn new_game(&self, kind: GameKind) -> Result<Start, String> {
        if kind == GameKind::Connect4 && (self.rule.is_some() || self.opening_rule.is_some()) {
            return Err("--rule and --opening-rule are for Gomoku only".into());
        } else if self.game.is_some() || self.encoding.is_some() {
            return Err("--game and --encoding are for a file, and this is a new game".into());
        }
        let size = if kind == GameKind::Gomoku { Field::GomokuSize } else { Field::Connect4Size };
        let mut setup = self.setup(&[
            ("--size", size, &self.size),
            // It may imply a rule, which the next then confirms or contradicts.
            ("--opening-rule", Field::OpeningRule, &self.opening_rule),
            ("--rule", Field::Rule, &self.rule),
        ])?;
        setup.kind = kind;
        for (seat, chosen) in setup.seats.iter_mut().zip([&self.first, &self.second]) {
            if let Some(chosen) = chosen {
                seat.clone_from(chosen);
            }
        }
        Ok(Start::New(setup, self.seed))
    }

    fn loaded_game(&self, words: &[PathBuf]) -> Result<Start, String> {
        if self.opening_rule.is_some() {
            return Err("--opening-rule is for a new game; a saved one keeps its own".into());
        }
        let mut request = Request::new(words)?;
        for (option, text) in [("--size", &self.size), ("--rule", &self.rule)] {
            text.iter().try_for_each(|text| request.set(option, text))?;
        }
        (request.game, request.assumptions.encoding) = (self.game, self.encoding);
        request.seats = [self.first.clone(), self.second.clone()];
        (request.setup, request.seed) = (self.setup(&[])?, self.seed);
        Ok(Start::Open(Box::new(request)))
    }
}

pub(super) fn run(arguments: &Arguments) -> Finish {
    let kind = |word: &PathBuf| GameKind::from_str(word.to_str()?, true).ok();
    let is_a_name = |word: &PathBuf| {
        !word.exists() && word.to_string_lossy().chars().all(|c| c.is_alphabetic() || c == '-')
    };
    let start = match (&arguments.words[..], &arguments.load) {
        ([], None) => Start::Continue,
        ([], Some(path)) => arguments.loaded_game(std::slice::from_ref(path))?,
        (words, _) => match kind(&words[0]).filter(|_| words.len() == 1) {
            Some(kind) => arguments.new_game(kind)?,
            None if is_a_name(&words[0]) => {
                return Err("the games are gomoku and connect4; --rule names a rule".into());
            }
            None => arguments.loaded_game(words)?,
        },
    };
    arguments.front_end.open(Some(start))
}

impl FrontEnd {
    /// Plays the game that `start` begins, or with none, shows the menu.
    pub(super) fn open(&self, start: Option<Start>) -> Finish {
        match self.plain_input() {
            Some(lines) => plain::run(&Home::find(), start, lines, io::stdin().is_terminal())?,
            None => screen::run(&Home::find(), start)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    pub(super) fn study(&self, study: Study) -> Finish {
        match self.plain_input() {
            Some(lines) => {
                plain::run_study(&Home::find(), study, lines, io::stdin().is_terminal())?;
            }
            None => screen::run_study(&Home::find(), study)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The lines for the plain front end, unless the full screen can be used.
    fn plain_input(&self) -> Option<impl Iterator<Item = String> + use<>> {
        let is_dumb = std::env::var_os("TERM")
            .map_or(!cfg!(windows), |term| term == "dumb" || term.is_empty());
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        (self.plain || is_dumb || !is_terminal).then(|| {
            Input::new(io::stdin()).map(|line| line.unwrap_or_else(|fault| format!("({fault})")))
        })
    }
}

pub(super) fn show_scores() -> Finish {
    write!(io::stdout(), "{}", scores::report(&Home::find())?)?;
    Ok(ExitCode::SUCCESS)
}
