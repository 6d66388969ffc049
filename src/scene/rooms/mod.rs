//! Rooms, and the portals between them.
//!
//! A room that cannot be seen is rejected with everything that stands in it, at the cost of one
//! test for the room. See [`Rooms`] for what a scene must promise so that the picture stays the same.

mod sight;

use glam::DVec3;

pub(crate) use sight::Window;

use super::Bounds;

/// Names a room in its [`Rooms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(u32);

/// Names a portal in its [`Rooms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PortalId(u32);

/// A floor plan: boxes that do not overlap, joined by portals that may be closed like doors.
///
/// The plan draws nothing. It is the scene's promise that, seen from inside, opaque faces line each
/// box wherever it has no open portal, and stand no farther into it than the walls' thickness.
///
/// ```
/// use impasto::{glam::dvec3, scene::{Bounds, Rooms}};
///
/// let mut rooms = Rooms::with_walls(0.1);
/// let hall = rooms.add(Bounds { min: dvec3(-4.0, 0.0, 0.0), max: dvec3(0.0, 3.0, 4.0) });
/// let study = rooms.add(Bounds { min: dvec3(0.0, 0.0, 0.0), max: dvec3(4.0, 3.0, 4.0) });
/// let door = rooms.join(hall, study, Bounds { min: dvec3(0.0, 0.0, 1.0), max: dvec3(0.0, 2.0, 2.0) });
/// assert!(rooms.adjoining(hall).eq([study]));
/// rooms.set_open(door, false);
/// assert_eq!(rooms.adjoining(hall).count(), 0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rooms {
    rooms: Vec<Room>,
    portals: Vec<Portal>,
    wall: f64,
}

#[derive(Clone, Debug)]
struct Room {
    bounds: Bounds,
    /// Each portal, and the room that it leads to.
    exits: Vec<(PortalId, RoomId)>,
}

#[derive(Clone, Debug)]
struct Portal {
    opening: Bounds,
    is_open: bool,
}

/// Where an object stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    /// It may have moved since it was tagged.
    Stale,
    /// Not wholly in one room or two, so it is never rejected.
    Nowhere,
    /// In one room, named twice, or astride two.
    In([RoomId; 2]),
}

impl RoomId {
    /// How many rooms were added before this one.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Rooms {
    /// An empty plan, whose walls, floors, ceilings and doors reach at most `thickness` into a room.
    pub fn with_walls(thickness: f64) -> Self {
        Self { wall: thickness, ..Self::default() }
    }

    /// Adds a room.
    ///
    /// # Panics
    /// If it overlaps another. Rooms may touch.
    pub fn add(&mut self, bounds: Bounds) -> RoomId {
        let overlaps = |room: &Room| room.bounds.intersection(bounds).size().min_element() > 0.0;
        assert!(!self.rooms.iter().any(overlaps), "rooms must not overlap");
        self.rooms.push(Room { bounds, exits: Vec::new() });
        RoomId(self.rooms.len() as u32 - 1)
    }

    /// Joins two rooms by an open portal. `opening` encloses the hole in their common wall.
    pub fn join(&mut self, one: RoomId, other: RoomId, opening: Bounds) -> PortalId {
        let portal = PortalId(self.portals.len() as u32);
        self.rooms[one.index()].exits.push((portal, other));
        self.rooms[other.index()].exits.push((portal, one));
        self.portals.push(Portal { opening, is_open: true });
        portal
    }

    /// Opens or closes a portal. A door that is ajar is open.
    pub fn set_open(&mut self, portal: PortalId, is_open: bool) {
        self.portals[portal.0 as usize].is_open = is_open;
    }

    /// Every room, in the order in which they were added.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = RoomId> + use<> {
        (0..self.rooms.len() as u32).map(RoomId)
    }

    /// The room that holds `point`.
    pub fn at(&self, point: DVec3) -> Option<RoomId> {
        self.holding(Bounds { min: point, max: point })
    }

    /// The room beyond each open portal of `room`.
    pub fn adjoining(&self, room: RoomId) -> impl Iterator<Item = RoomId> {
        self.open_exits(room).map(|(_, beyond)| beyond)
    }

    pub(super) fn tag(&self, object: Bounds) -> Tag {
        let astride = || {
            let one = self.at(object.min)?;
            let exits = &self.rooms[one.index()].exits;
            exits.iter().map(|&(_, other)| [one, other]).find(|&pair| self.hold_between(pair, object))
        };
        self.holding(object).map(|room| [room; 2]).or_else(astride).map_or(Tag::Nowhere, Tag::In)
    }

    fn holding(&self, object: Bounds) -> Option<RoomId> {
        self.ids().find(|room| self.rooms[room.index()].bounds.contains(object))
    }

    /// Two boxes that touch hold a third if they hold its corners.
    fn hold_between(&self, pair: [RoomId; 2], object: Bounds) -> bool {
        let [one, other] = pair.map(|room| self.rooms[room.index()].bounds);
        let is_held = |at| [one, other].iter().any(|room| room.contains(Bounds { min: at, max: at }));
        !one.intersection(other).is_empty() && object.corners().into_iter().all(is_held)
    }

    fn open_exits(&self, room: RoomId) -> impl Iterator<Item = (Bounds, RoomId)> {
        self.rooms[room.index()].exits.iter().filter_map(|&(portal, beyond)| {
            let portal = &self.portals[portal.0 as usize];
            portal.is_open.then_some((portal.opening, beyond))
        })
    }
}
