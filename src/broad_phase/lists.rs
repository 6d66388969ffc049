//! Sort keys that gather bodies into lists, and which lists can matter to which.

use itertools::Itertools;

use super::Body;
use crate::scene::{RoomId, Rooms};

/// Two lists for each room and two for no room: the bodies that stood still, then those that moved.
#[derive(Debug)]
pub struct Lists {
    /// For each list, those whose bodies its own are compared with.
    partners: Vec<Vec<u32>>,
    /// How many of a key's bits, from the low end, hold x.
    x_bits: u32,
}

impl Lists {
    pub fn new(rooms: &Rooms) -> Self {
        let places = || [None].into_iter().chain(rooms.ids().map(Some));
        let near = |place: Option<RoomId>| match place {
            Some(room) => [None, place].into_iter().chain(rooms.adjoining(room).map(Some)).unique().collect(),
            None => places().collect_vec(),
        };
        let partners = places().map(near).flat_map(|near| {
            let lists = |moved| near.iter().map(move |&place| list(place, moved));
            [lists(true).collect(), lists(true).chain(lists(false)).collect()]
        });
        let partners = partners.collect_vec();
        Self { x_bits: (partners.len() as u32 - 1).leading_zeros(), partners }
    }

    /// Sorts by list, then by the least x.
    #[inline]
    pub fn key(&self, body: &Body) -> u32 {
        let list = list(body.room, body.moved);
        assert!((list as usize) < self.partners.len(), "a body's room is not in the plan");
        self.join(list, self.rank(body.min.x))
    }

    /// A number that never falls as x rises. It drops low bits, which only adds candidates.
    #[inline]
    pub fn rank(&self, x: f32) -> u32 {
        let bits = (x + 0.0).to_bits();
        let ascending = if x < 0.0 { !bits } else { bits | 1 << 31 };
        ascending >> (u32::BITS - self.x_bits)
    }

    #[inline]
    pub fn join(&self, list: u32, rank: u32) -> u32 {
        list << self.x_bits | rank
    }

    /// The least and greatest key of a list.
    pub fn keys(&self, list: u32) -> [u32; 2] {
        [0, (1 << self.x_bits) - 1].map(|rank| self.join(list, rank))
    }

    /// A key's list and rank.
    #[inline]
    pub fn split(&self, key: u32) -> (u32, u32) {
        (key >> self.x_bits, key & ((1 << self.x_bits) - 1))
    }

    pub fn partners(&self, list: u32) -> &[u32] {
        &self.partners[list as usize]
    }
}

fn list(room: Option<RoomId>, moved: bool) -> u32 {
    room.map_or(0, |room| room.index() as u32 + 1) * 2 + u32::from(moved)
}
