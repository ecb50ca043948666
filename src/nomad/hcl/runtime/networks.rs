//! Addresses and subnets.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use super::arguments::{give_texts, invalid, required, string, whole, whole_of};
use crate::lang::eval::{Call, Outcome, Primitive, Value};
use crate::lang::primitives::collections::elements;

const MOST_NEW_BITS: u8 = 32;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_cidrhost", 2, host),
    Primitive::builtin("hcl_cidrnetmask", 1, |call| {
        call.text(&network(call)?.netmask().to_string())
    }),
    Primitive::builtin("hcl_cidrsubnet", 3, subnet),
    Primitive::builtin("hcl_cidrsubnets", 2, subnets),
];

fn network(call: &Call) -> Outcome<IpNet> {
    // The standard library's parser refuses leading zeros, as Go's does.
    let parse = |text: &str| {
        let (address, length) = text.split_once('/').filter(|_| !text.contains('+'))?;
        IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()
    };
    required(call, 0, "a network such as \"10.0.0.0/16\"", parse(string(call, 0)?))
}

/// The offset of the network's last address.
fn last_offset(network: IpNet) -> u128 {
    match network.hostmask() {
        IpAddr::V4(mask) => mask.to_bits().into(),
        IpAddr::V6(mask) => mask.to_bits(),
    }
}

/// The offset must be within the network.
fn address(network: IpNet, offset: u128) -> IpAddr {
    match network.network() {
        IpAddr::V4(first) => Ipv4Addr::from_bits(first.to_bits() | offset as u32).into(),
        IpAddr::V6(first) => Ipv6Addr::from_bits(first.to_bits() | offset).into(),
    }
}

fn host<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (network, number) = (network(call)?, whole(call, 1)?);
    let last = last_offset(network);
    let offset = match u128::try_from(number) {
        Ok(offset) => Some(offset).filter(|offset| *offset <= last),
        Err(_) => last.checked_sub(u128::from(number.unsigned_abs()) - 1),
    };
    let offset = required(call, 1, "a host number that fits in the network", offset)?;
    call.text(&address(network, offset).to_string())
}

/// The first subnet whose prefix is longer by so many bits.
fn narrowed<'a>(
    call: &Call<'_, 'a>,
    network: IpNet,
    bits: Value<'a>,
    fewest: u8,
) -> Outcome<IpNet> {
    let most = MOST_NEW_BITS.min(network.max_prefix_len() - network.prefix_len());
    let count =
        u8::try_from(whole_of(call, bits)?).ok().filter(|count| (fewest..=most).contains(count));
    count
        .and_then(|count| IpNet::new(network.network(), network.prefix_len() + count).ok())
        .ok_or_else(|| call.expected(&format!("from {fewest} to {most} more bits of prefix"), bits))
}

fn subnet<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let network = network(call)?;
    let first = narrowed(call, network, call.value(1)?, 0)?;
    let count = 1_u128 << (first.prefix_len() - network.prefix_len());
    let number = u128::try_from(whole(call, 2)?).ok().filter(|number| *number < count);
    let number = required(call, 2, &format!("a subnet number from 0 to {}", count - 1), number)?;
    let start = address(network, number * last_offset(first) + number);
    call.text(&format!("{start}/{}", first.prefix_len()))
}

fn subnets<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let network = network(call)?;
    let (mut free, mut subnets) = (Some(0_u128), Vec::new());
    for bits in elements(call, 1)? {
        let first = narrowed(call, network, bits, 1)?;
        let size = last_offset(first) + 1;
        let start = free
            .and_then(|free| free.checked_next_multiple_of(size))
            .filter(|start| *start <= last_offset(network))
            .ok_or_else(|| invalid(call, "the network has no room left for this subnet", bits))?;
        subnets.push(format!("{}/{}", address(network, start), first.prefix_len()));
        free = start.checked_add(size);
    }
    give_texts(call, subnets)
}
