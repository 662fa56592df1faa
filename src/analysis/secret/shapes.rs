//! Tokens and keys that tell by their own shape what they are.
//!
//! A shape needs no word before it. Its value must still look generated, which a manual's `sk-ant-your-key` does not.

use std::sync::OnceLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use regex::Regex;

use super::found::{Certainty, Secret};
use super::looks::{self, Look};
use crate::note::text::{self, Span};

/// Manuals print the start of a key and then dots. So short a start gives nothing away.
const LONGEST_EXCERPT: usize = 100;

/// What may stand between the lines of a key: indentation, quoting, comment marks, and line ends that are written out.
const GAP: &str = r#"(?:[ \t\r\n>"'`,#]|\\+[nr]|\\\r?\n|\+[ \r\n]|// |<br>)"#;
/// A line before the body of an encrypted or a PGP key.
const HEADER: &str =
    r"(?:(?:Proc-Type|DEK-Info): [\w,-]+(?:\s|\\+[nr])|(?:Version|Comment|Hash|Charset): (?u:[^\n\\])*(?:\n|\\+[nr]))";
/// The lines of a key. The last ones are short, and only a closing line or padding tells them from the next word.
const BODY: &str = concat!(
    r"(?:({long}(?:{gap}+{long})*(?:{gap}+[A-Za-z0-9+/=]+){0,2}){gap}*(?:-+ ?END|Private-MAC)",
    r"|({long}(?:{gap}+{long})*(?:{gap}+[A-Za-z0-9+/]+=+)?))",
);
const LONG_LINE: &str = "[A-Za-z0-9+/=]{16,}";

/// What a value must be, besides fitting its pattern.
#[derive(PartialEq)]
enum Content {
    Generated,
    /// `user:password` in Base64.
    EncodedLogin,
    Password,
}

pub struct Shape {
    kind: &'static str,
    /// The pattern is only tried where one of these stands.
    pub cues: &'static [&'static str],
    /// How many bytes before the cue the pattern starts.
    lead: usize,
    /// The value is the first group that takes part, or else the whole match.
    source: &'static str,
    content: Content,
    compiled: OnceLock<Regex>,
}

const fn shape(kind: &'static str, cues: &'static [&'static str], source: &'static str) -> Shape {
    Shape { kind, cues, lead: 0, source, content: Content::Generated, compiled: OnceLock::new() }
}

#[rustfmt::skip]
pub static SHAPES: [Shape; 61] = [
    shape("private key", &["BEGIN "], r"BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-+(?:{gap}|{header})*{body}"),
    shape("private key", &["Private-Lines:"], r"Private-Lines: \d+{gap}+{body}"),
    // A PEM block that is itself in Base64, as Kubernetes keeps it.
    shape("private key", &["LS0tLS1C"], r"LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[\w+/]{40,}=*"),
    shape("private key", &["AGE-SECRET"], r"AGE-SECRET-KEY-1[0-9A-Z]{50,}"),
    shape("AWS access key", &["AKIA", "ASIA"], r"A[KS]IA[0-9A-Z]{16}\b"),
    shape("AWS secret key", &["AKIA", "ASIA"], r"\w{20}[\s,:;/|`]+?([A-Za-z0-9/+]{40})(?:$|(?u:[^A-Za-z0-9/+]))"),
    shape("AWS session token", &["IQoJb3Jp", "FwoGZXIv", "FQoGZXIv"], r"[A-Za-z0-9/+%]{60,}=*"),
    shape("AWS Bedrock key", &["ABSK"], r"ABSK[A-Za-z0-9+/]{60,}=*"),
    shape("Azure client secret", &["Q~"], r"[\w~.-]{3}\dQ~[\w~.-]{30,}[\w~-]").starting_before(4),
    shape("Google key", &["AIza"], r"AIza[\w-]{35,}"),
    shape("Google OAuth secret", &["GOCSPX-", "ya29.", "1//0"], r"(?:GOCSPX-|ya29\.(?:\w\.)?|1//0)[\w-]{24,}"),
    shape("Alibaba Cloud key", &["LTAI"], r"LTAI[A-Za-z0-9]{12,}"),
    shape("DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], r"\w{7}[0-9a-f]{40,}"),
    shape("Fly.io token", &["fm2_", "fo1_"], r"\w{4}[\w+/-]{40,}=*"),
    shape("Heroku key", &["HRKU-"], r"HRKU-[\w-]{30,}"),
    shape("Netlify token", &["nfp_"], r"nfp_[A-Za-z0-9]{30,}"),
    shape("Supabase key", &["sbp_", "sb_secret_"], r"(?:sbp|sb_secret)_[\w-]{24,}"),
    shape("PlanetScale token", &["pscale_"], r"pscale_(?:tkn|pw|oauth)_[\w-]{30,}"),
    shape("Databricks token", &["dapi"], r"dapi[0-9a-f]{32}(?:-\d)?"),
    shape("Vault token", &["hvs.", "hvb."], r"hv[sb]\.[\w-]{24,}"),
    shape("Terraform token", &[".atlasv1."], r"[A-Za-z0-9]{14}\.atlasv1\.[\w-]{40,}").starting_before(14),
    shape("Doppler token", &["dp."], r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]+\.)?[A-Za-z0-9]{36,}"),
    shape("1Password token", &["ops_eyJ"], r"ops_eyJ[\w+/-]{40,}=*"),
    shape("Tailscale key", &["tskey-"], r"tskey-[\w-]{20,}"),
    shape("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"\w{4}[A-Za-z0-9]{20,}"),
    shape("GitHub token", &["github_pat_"], r"github_pat_\w{22,}"),
    shape("GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-"], r"\w+-[\w-]{20,}(?:(?:\.\w\w)?\.\w{9,})?"),
    shape("Atlassian token", &["ATATT", "ATBB"], r"AT[\w=-]{30,}"),
    shape("package registry token", &["npm_", "hf_"], r"(?:npm|hf)_[A-Za-z0-9]{34,}"),
    shape("package registry token", &["pypi-Ag", "dckr_pat_", "rubygems_"], r"[\w-]{32,}"),
    shape("Anthropic key", &["sk-ant-"], r"sk-ant-[\w-]{20,}"),
    shape("OpenRouter key", &["sk-or-"], r"sk-or-v1-\w{32,}"),
    shape("OpenAI key", &["sk-"], r"sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}"),
    shape("model service key", &["gsk_", "xai-", "pplx-", "r8_"], r"\w+[_-][A-Za-z0-9]{32,}"),
    shape("Slack token", &["xox", "xapp-"], r"(?:xox[a-z]|xapp)-[0-9][\w-]{12,}"),
    shape("Slack webhook", &["hooks.slack"], r"hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{24,})"),
    shape("Discord webhook", &["api/webhooks/"], r"api/webhooks/\d{15,}/([\w-]{40,})"),
    shape("Discord token", &["MTA", "MTE", "MTI", "MTM", "MTQ"], r"\w{24,26}\.[\w-]{6}\.[\w-]{27,}"),
    shape("Teams webhook", &["webhookb2/"], r"webhookb2/([\w@/-]{60,})"),
    shape("Telegram token", &[":AA"], r"\d{6}:(AA[\w-]{30,})").starting_before(6),
    shape("Stripe key", &["sk_", "rk_", "whsec_"], r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}=*"),
    shape("Square token", &["sq0atp-", "sq0csp-"], r"[\w-]{29,}"),
    shape("Shopify token", &["shpat_", "shpss_", "shpca_", "shppa_"], r"\w{6}[A-Za-z0-9]{32,}"),
    shape("SendGrid key", &["SG."], r"SG\.[\w-]{20,}\.[\w-]{30,}"),
    shape("Mailgun key", &["key-"], r"key-[0-9a-f]{32}\b"),
    shape("Mailchimp key", &["-us"], r"[0-9a-f]{32}-us\d\d?\b").starting_before(32),
    shape("Brevo key", &["xkeysib-"], r"xkeysib-[\w-]{40,}"),
    shape("Twilio key", &["SK"], r"SK[0-9a-f]{32}\b"),
    shape("Notion token", &["ntn_", "secret_"], r"(?:ntn|secret)_[A-Za-z0-9]{40,}"),
    shape("Linear key", &["lin_api_"], r"lin_api_[A-Za-z0-9]{32,}"),
    shape("Figma token", &["figd_"], r"figd_[\w-]{32,}"),
    shape("Postman key", &["PMAK-"], r"PMAK-[\w-]{40,}"),
    shape("Sentry token", &["sntrys_", "sntryu_"], r"\w{7}[\w+/=]{40,}"),
    shape("Grafana token", &["glsa_", "glc_"], r"[\w+/]{36,}=*"),
    shape("New Relic key", &["NRAK-"], r"NRAK-[A-Z0-9]{27}"),
    shape("JSON web token", &["eyJ"], r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}"),
    shape("Basic login", &["Basic ", "basic "], r"\w+ +([A-Za-z0-9+/]{12,}=*)").holding(Content::EncodedLogin),
    shape("password", &["echo "], r#"echo ["']?([!-~]+?)["']? ?\| ?sudo -S"#).holding(Content::Password),
    shape("password", &["IDENTIFIED "], r"IDENTIFIED (?:WITH \w+ )?BY '([ -&(-~]+)'").holding(Content::Password),
    shape("password", &["identified by '"], r"identified by '([ -&(-~]+)';").holding(Content::Password),
    // A line of PostgreSQL's `.pgpass`.
    shape("password", &[":5432:"], r":5432:[\w*-]+:[\w.*-]+:([!-_a-~]+)").holding(Content::Password),
];

impl Shape {
    const fn starting_before(mut self, lead: usize) -> Self {
        self.lead = lead;
        self
    }

    const fn holding(mut self, content: Content) -> Self {
        self.content = content;
        self
    }

    pub fn secret_at(&self, text: &str, cue: Span) -> Option<Secret> {
        let start = cue.start.checked_sub(self.lead)?;
        let rest = text.get(start..)?;
        if !self.cues.contains(&&text[cue]) || (self.lead == 0 && is_inside_word(text, start)) {
            return None;
        }
        let groups = self.pattern().captures(rest)?;
        let value = groups.iter().skip(1).flatten().next().or(groups.get(0))?;
        let is_excerpt = value.len() <= LONGEST_EXCERPT && is_ellipsis(rest[value.end()..].trim_start_matches("\\n"));
        if self.kind == "private key" && is_excerpt {
            return None;
        }
        let certainty = self.certainty_of(value.as_str())?;
        Some(Secret { kind: self.kind, span: start + value.start()..start + value.end(), certainty })
    }

    fn pattern(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let with_parts = self.source.replace("{body}", BODY).replace("{header}", HEADER);
            text::pattern(&format!("(?-u)^(?:{})", with_parts.replace("{gap}", GAP).replace("{long}", LONG_LINE)))
        })
    }

    /// `None` if the value is harmless.
    fn certainty_of(&self, value: &str) -> Option<Certainty> {
        if looks::is_stand_in(value) {
            return None;
        }
        match self.content {
            Content::Generated => {
                let is_one_case = !value.contains(|c: char| c.is_ascii_lowercase());
                let is_generated = Look::of(value) == Look::Generated || looks::has_many_rare_letters(value);
                (is_one_case || is_generated).then_some(Certainty::Sure)
            }
            Content::EncodedLogin => holds_login(value).then_some(Certainty::Sure),
            Content::Password => (!looks::is_harmless(value)).then_some(Certainty::Likely),
        }
    }
}

/// A written-out line end and a percent escape end in a letter or digit, but are no part of the word after them.
fn is_inside_word(text: &str, offset: usize) -> bool {
    match text.as_bytes()[..offset] {
        [.., b'\\', b'n'] | [.., b'%', _, _] => false,
        [.., last] => last.is_ascii_alphanumeric() && text.as_bytes()[offset].is_ascii_alphanumeric(),
        [] => false,
    }
}

fn is_ellipsis(rest: &str) -> bool {
    rest.trim_start().starts_with("...") || rest.trim_start().starts_with('…')
}

fn holds_login(encoded: &str) -> bool {
    let Ok(bytes) = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')) else { return false };
    let Ok(login) = String::from_utf8(bytes) else { return false };
    // Some services take a key as the user's name, with no password.
    login.split_once(':').is_some_and(|(user, password)| !looks::is_harmless(password) || looks::is_token(user))
}
