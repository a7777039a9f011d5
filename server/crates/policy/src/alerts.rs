//! Formats an alert for its receiver, and decides whether a failed one is worth sending again.

use protocol::{Fault, text::shorten};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

/// The most characters in an alert's text. This is Discord's limit, the lowest of any receiver.
const LONGEST_TEXT: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// The format is chosen from the webhook's URL.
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
            // Discord has an endpoint that accepts Slack's format.
            _ if is_discord && url.path().ends_with("/slack") => Self::Slack,
            _ if is_discord => Self::Discord,
            "hooks.slack.com" if url.path().starts_with("/services/") => Self::Slack,
            "chat.googleapis.com" => Self::GoogleChat,
            _ if host.starts_with("ntfy.") => Self::Ntfy,
            _ => Self::Json,
        }
    }

    /// Returns the request's content type and body. An alert quotes text that sites supply, so no
    /// receiver may interpret any of it as a link, a mention or formatting.
    pub fn shape(self, webhook: &str, alert: &Value) -> (&'static str, String) {
        let text = without_links(alert["text"].as_str().unwrap_or_default());
        let fitted = |text: String| shorten(&text, LONGEST_TEXT);
        let body = match self {
            Self::Auto => return Self::of(webhook).shape(webhook, alert),
            Self::Ntfy => return ("text/plain; charset=utf-8", fitted(text)),
            Self::Json => {
                let mut alert = alert.clone();
                alert["text"] = text.into();
                alert
            }
            Self::Slack => {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                json!({ "text": fitted(text), "mrkdwn": false })
            }
            Self::Discord => {
                let text = escape_each(&text, "\\*_~`|<>[]#", '\\');
                json!({ "content": fitted(text), "allowed_mentions": { "parse": [] } })
            }
            // Google Chat cannot escape its formatting characters, so lookalikes replace them.
            Self::GoogleChat => {
                let lookalikes = [('<', "‹"), ('*', "∗"), ('_', "ˍ"), ('~', "∼"), ('`', "ˋ")];
                let replace =
                    |text: String, (sign, other): &(char, &str)| text.replace(*sign, other);
                json!({ "text": fitted(lookalikes.iter().fold(text, replace)) })
            }
        };
        ("application/json", body.to_string())
    }
}

/// Breaks Markdown links and bare URLs with a zero-width space. Any format may reach a receiver
/// that renders Markdown.
fn without_links(text: &str) -> String {
    text.replace("](", "]\u{200b}(").replace("://", ":\u{200b}//")
}

fn escape_each(text: &str, signs: &str, escape: char) -> String {
    text.chars().flat_map(|c| signs.contains(c).then_some(escape).into_iter().chain([c])).collect()
}

/// Whether the receiver rejected the alert and would reject it again.
pub fn is_refusal(fault: Option<Fault>) -> bool {
    match fault {
        Some(Fault::Status(status)) => (400..500).contains(&status) && !matches!(status, 408 | 429),
        other => matches!(other, Some(Fault::WrongContent | Fault::Refused | Fault::Challenge)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_site_says_of_itself_is_no_link_in_any_format() {
        use Format::*;
        let alert =
            json!({ "text": "running [sign in](http://a.example) <http://a.example|*now*>" });
        for format in [Json, Slack, Discord, GoogleChat, Ntfy] {
            let (_, body) = format.shape("", &alert);
            assert!(!body.contains("](") && !body.contains("://"), "{format:?}: {body}");
            assert!(body.contains("sign in") && body.contains("a.example"), "{format:?}: {body}");
        }
        let discord: Value = serde_json::from_str(&Discord.shape("", &alert).1).unwrap();
        assert!(discord["content"].as_str().unwrap().ends_with(r"\|\*now\*\>"));
    }
}
