//! `--engine` and the options that belong to the engine before them.

use crate::arena::settings::Entrant;
use crate::player::{BuiltIn, PlayerConfig, PlayerSpec};
use clap::{Arg, ArgAction, ArgMatches, Command};

const OPTIONS: [(&str, &str, &str); 6] = [
    ("engine", "CMD", "A command, or random, greedy, minimax, engine or level:N; give two or more"),
    ("name", "NAME", "The name of the engine before it [default: its file's]"),
    ("dir", "DIR", "The working folder of the engine before it"),
    ("odds", "X", "Multiply the times and the nodes of the engine before it"),
    (
        "opening-by",
        "PLAYER",
        "A built-in player that takes the steps of the opening rule for the engine before it",
    ),
    ("info", "KEY=VALUE", "An INFO line for the engine before it; may be repeated"),
];

/// The options with their values, in the order given, which derived parsing would lose.
pub(super) struct Engines(Vec<(&'static str, String)>);

impl Engines {
    pub(super) fn entrants(&self) -> Result<Vec<Entrant>, String> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for options in self.0.chunk_by(|_, &(option, _)| option != "engine") {
            let mut entrant = entrant(options)?;
            let is_taken = |name: &String| entrants.iter().any(|earlier| earlier.name == *name);
            let numbered = (2..=usize::MAX).map(|copy| format!("{}-{copy}", entrant.name));
            let free =
                std::iter::once(entrant.name.clone()).chain(numbered).find(|name| !is_taken(name));
            entrant.name = free.unwrap_or_default();
            entrants.push(entrant);
        }
        if entrants.len() < 2 {
            return Err("a match needs --engine at least twice".into());
        }
        Ok(entrants)
    }
}

/// One `--engine` and what follows it.
fn entrant(options: &[(&str, String)]) -> Result<Entrant, String> {
    let [("engine", command), own @ ..] = options else {
        return Err(format!("--{} must come after the --engine that it is for", options[0].0));
    };
    let spec = PlayerSpec::parse_or_command(command)
        .map_err(|cause| format!("there is no {command}: {cause}"))?;
    let mut config = spec.config()?.ok_or("a person cannot play in a match; use flagstone play")?;
    let (mut name, mut odds, mut opening_by) = (spec.name(), None, None);
    for (option, value) in own {
        match (*option, &mut config) {
            ("name", _) => name.clone_from(value),
            ("odds", _) => odds = Some(factor(value)?),
            ("opening-by", _) => {
                let player = BuiltIn::from_name(value);
                let player = player.ok_or_else(|| {
                    format!("--opening-by takes a built-in player, not {value:?}")
                })?;
                opening_by = Some(PlayerConfig::BuiltIn(player));
            }
            ("dir", PlayerConfig::Program(launch)) => launch.folder = Some(value.into()),
            (_, PlayerConfig::Program(launch)) => launch.info.push(info(value)?),
            _ => return Err(format!("--{option} does not apply to the built-in player {command}")),
        }
    }
    Ok(Entrant { name, config, odds, opening_by })
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.parse().ok().filter(|factor| (0.001..=1000.0).contains(factor));
    factor.ok_or_else(|| format!("--odds takes a number from 0.001 to 1000, not {text:?}"))
}

fn info(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((key, value))
            if !key.is_empty() && !key.contains(' ') && !text.contains(char::is_control) =>
        {
            Ok((key.into(), value.into()))
        }
        _ => Err(format!("--info takes KEY=VALUE on one line, not {text:?}")),
    }
}

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.map(|(option, value, help)| {
            let argument = Arg::new(option).long(option).value_name(value).help(help);
            let argument = argument.value_parser(clap::builder::NonEmptyStringValueParser::new());
            argument.action(ArgAction::Append).required(option == "engine")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for (option, ..) in OPTIONS {
            let values = matches.get_many::<String>(option).into_iter().flatten();
            let places = matches.indices_of(option).into_iter().flatten();
            given.extend(places.zip(values.map(|value| (option, value.clone()))));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, option)| option).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
