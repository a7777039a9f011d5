//! An alert in the shape that its receiver takes, and whether a failed one is worth sending again.

use protocol::{Fault, text::shorten};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

/// Discord's limit, which is the lowest.
const LONGEST_TEXT: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// By the webhook's host.
    #[default]
    Auto,
    Json,
    Slack,
    Discord,
    GoogleChat,
    Ntfy,
}

impl Format {
    fn of(webhook: &str) -> Self {
        let Ok(url) = Url::parse(webhook) else { return Self::Json };
        let host = url.host_str().unwrap_or_default();
        let is_under = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
        let is_discord = is_under("discord.com") || is_under("discordapp.com");
        match host {
            // Discord has an address that takes what Slack does.
            _ if is_discord && url.path().ends_with("/slack") => Self::Slack,
            _ if is_discord => Self::Discord,
            "hooks.slack.com" if url.path().starts_with("/services/") => Self::Slack,
            "chat.googleapis.com" => Self::GoogleChat,
            _ if host.starts_with("ntfy.") => Self::Ntfy,
            _ => Self::Json,
        }
    }

    /// The content type and the body. A summary quotes what sites say of themselves, so it may mention nobody.
    pub fn shape(self, webhook: &str, alert: &Value) -> (&'static str, String) {
        let text = shorten(alert["text"].as_str().unwrap_or_default(), LONGEST_TEXT);
        let body = match self {
            Self::Auto => return Self::of(webhook).shape(webhook, alert),
            Self::Ntfy => return ("text/plain; charset=utf-8", text),
            Self::Json => alert.clone(),
            Self::Slack => {
                json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") })
            }
            Self::Discord => json!({ "content": text, "allowed_mentions": { "parse": [] } }),
            // It has no way to escape `<users/all>`.
            Self::GoogleChat => json!({ "text": text.replace('<', "‹") }),
        };
        ("application/json", body.to_string())
    }
}

/// Whether the receiver has answered, and would answer the same again.
pub fn is_refusal(fault: Option<Fault>) -> bool {
    match fault {
        Some(Fault::Status(status)) => (400..500).contains(&status) && !matches!(status, 408 | 429),
        other => matches!(other, Some(Fault::WrongContent | Fault::Refused)),
    }
}
