//! Just enough of a name server (RFC 1035) to resolve the sandbox's sites, or to fall silent.

use std::net::Ipv4Addr;

use tokio::net::UdpSocket;

use super::Shared;
use crate::world::{World, drill::Drill};

const HEADER_LENGTH: usize = 12;
const TYPE_A: [u8; 2] = [0, 1];
const SERVER_FAILURE: u8 = 2;
const NO_SUCH_NAME: u8 = 3;
/// The start of an answer record: a pointer to the name in the question, type A, class IN and a TTL
/// of 0. The address's four bytes follow.
const RECORD: [u8; 12] = [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4];

pub(crate) async fn dns(socket: UdpSocket, world: Shared) {
    let mut query = [0; 512];
    while let Ok((length, asker)) = socket.recv_from(&mut query).await {
        let reply = reply(&query[..length], &world.lock());
        if let Some(reply) = reply {
            // A failure to send is ignored, since a client that has gone needs no answer.
            socket.send_to(&reply, asker).await.ok();
        }
    }
}

fn reply(query: &[u8], world: &World) -> Option<Vec<u8>> {
    if world.dns_is_silent || world.drills.is_on(Drill::CutNetwork) {
        return None;
    }
    let mut labels = Vec::new();
    let mut at = HEADER_LENGTH;
    while let length @ 1.. = usize::from(*query.get(at)?) {
        labels.push(String::from_utf8_lossy(query.get(at + 1..=at + length)?).to_lowercase());
        at += 1 + length;
    }
    // The name's last byte is followed by a type and a class, of two bytes each.
    let question = query.get(HEADER_LENGTH..at + 5)?;
    let wants_ipv4 = query[at + 1..at + 3] == TYPE_A;
    if world.dns_drops_ipv6 && !wants_ipv4 {
        return None;
    }
    let name = labels.join(".");
    let code = match labels.is_empty() || world.has_name(&name) {
        _ if world.dns_fails_ipv4 && wants_ipv4 => SERVER_FAILURE,
        true => 0,
        false => NO_SUCH_NAME,
    };
    let has_address = code == 0 && !labels.is_empty() && wants_ipv4;

    let flags = [0x81, 0x80 | code];
    let counts = [0, 1, 0, u8::from(has_address), 0, 0, 0, 0];
    let address = world.addresses.get(&name).unwrap_or(&Ipv4Addr::LOCALHOST).octets();
    let record = if has_address { [&RECORD[..], &address].concat() } else { Vec::new() };
    Some([&query[..2], &flags, &counts, question, &record].concat())
}
