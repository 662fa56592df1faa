//! What a listing says about a page under a given name, be that a table's column or a template's placeholder.

use jiff::civil::Date;

use crate::kinds::wiki::layout::type_folder;
use crate::note::{Note, NotePath, date, link};
use crate::words::columns;

/// The first of these keys that a page's header has gives its date.
const DATE_KEYS: [&str; 4] = ["date", "created_at", "captured_at", "last_updated"];

/// The date under which a page is listed.
pub fn date_of(page: &Note) -> Option<Date> {
    let written = DATE_KEYS.iter().find_map(|key| page.field(key))?;
    date::parse(written)
}

/// What the listing in `index` says about `page` under `name`. A name that we do not know is taken as a key of the
/// page's header, and gives `None` if the page lacks it.
pub fn value(index: &NotePath, page: &Note, name: &str) -> Option<String> {
    let key = name.to_lowercase().replace(' ', "_");
    let key = key.as_str();
    let value = if columns::DATE.contains(&key) {
        date_of(page).map(|date| date.to_string()).unwrap_or_default()
    } else if columns::TITLE.contains(&key) {
        page.heading().unwrap_or(page.path.stem()).to_owned()
    } else if columns::LINK.contains(&key) || key == columns::FILE_NAME {
        link::encode(&index.route_to(&page.path))
    } else if columns::TYPE.contains(&key) {
        type_folder(&page.path).to_owned()
    } else if key == columns::STATUS {
        page.field("status").unwrap_or_default().to_owned()
    } else {
        page.field(key)?.to_owned()
    };
    Some(value)
}
