//! The model to ask for when the user has named none.
//!
//! A llama.cpp server has one model and ignores its name, so a placeholder is tried first. Other servers refuse that,
//! and are then asked what they have.

use anyhow::{Result, bail};

use super::http::{Call, Client, HttpError};
use super::model::MAX_ERROR_LENGTH;
use super::progress::Progress;
use crate::note::text::clip;

pub const PLACEHOLDER: &str = "default";
/// Servers agree on no code for a model that they lack, but their messages have one of these.
const SIGNS_OF_A_WRONG_NAME: [&str; 5] = [PLACEHOLDER, "not found", "not exist", "invalid model", "unknown model"];

pub fn refuses_placeholder(error: &HttpError) -> bool {
    let message = error.message.to_lowercase();
    let blames_the_name = message.contains("model") && SIGNS_OF_A_WRONG_NAME.iter().any(|sign| message.contains(sign));
    matches!(error.status, 400 | 403 | 404 | 422) && blames_the_name
}

/// The name of the server's one model. With several, or none, the user has to choose.
pub fn only_model(client: &Client, refusal: &HttpError, progress: &Progress) -> Result<String> {
    // Not every server has a list, and the advice is the same without one.
    let list = client.call(&Call::get("/models"), progress).unwrap_or_default();
    progress.ensure_not_cancelled()?;
    let names: Vec<&str> = list["data"].as_array().into_iter().flatten().filter_map(|it| it["id"].as_str()).collect();
    match names[..] {
        [only] => Ok(only.to_owned()),
        [] => bail!("the server needs the name of a model ({refusal}); pass one with --model"),
        _ => bail!(
            "the server needs the name of a model; pass --model with one of: {}",
            clip(&names.join(", "), MAX_ERROR_LENGTH)
        ),
    }
}
