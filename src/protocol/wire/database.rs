//! Yixin-Board's commands for a position database.

/// The first word of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum DatabaseWord {
    YxQueryDatabaseAllT,
    YxQueryDatabaseAll,
    YxQueryDatabaseOne,
    YxQueryDatabaseText,
    YxEditTvdDatabase,
    YxEditTextDatabase,
    YxEditLabelDatabase,
    YxDeleteDatabaseOne,
    YxDeleteDatabaseAll,
    YxSaveDatabase,
    YxSetDatabase,
    YxDbMerge,
    YxDbSplit,
    YxDbToTxt,
    YxDbToTxtAll,
    YxLibToDb,
}

impl DatabaseWord {
    /// Whether the next line is the name of a file.
    pub(crate) fn takes_file(self) -> bool {
        matches!(self, Self::YxSetDatabase | Self::YxDbMerge | Self::YxDbSplit)
            || matches!(self, Self::YxDbToTxt | Self::YxDbToTxtAll | Self::YxLibToDb)
    }

    /// Whether a game's moves follow, up to `DONE`.
    pub(crate) fn takes_moves(self) -> bool {
        !self.takes_file() && self != Self::YxSaveDatabase
    }

    pub(crate) fn is_query(self) -> bool {
        matches!(self, Self::YxQueryDatabaseAllT | Self::YxQueryDatabaseAll)
            || matches!(self, Self::YxQueryDatabaseOne | Self::YxQueryDatabaseText)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DatabaseRequest {
    pub(crate) word: DatabaseWord,
    /// The comment, the name of the file, or else the rest of the line.
    pub(crate) text: String,
}
