//! Makes tables of a tile's clusters and polygons for the sorts, which know of neither.

use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;

use crate::{
    geometry::{PolygonId, Polygons, Visit},
    scene::CLUSTER_SIZE,
    simd::{Words, mask},
    sort::{Memory, Sort, SortCounts, Sorter, Table, sort_siblings},
};

const LANES: [u32; CLUSTER_SIZE] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Debug, Default)]
pub(super) struct TileSorter {
    sorter: Sorter,
    keys: Vec<u32>,
    ids: Vec<u32>,
    unsorted: Vec<PolygonId>,
    unsorted_visits: Vec<Visit>,
    sorted: Vec<PolygonId>,
}

impl TileSorter {
    /// The last batch's polygons, nearest first, each by its place in the batch and its lane.
    pub fn sorted(&self) -> &[PolygonId] {
        &self.sorted
    }

    pub fn use_level(&mut self, level: Level) {
        self.sorter.level = level;
    }

    pub fn take_counts(&mut self) -> SortCounts {
        std::mem::take(&mut self.sorter.counts)
    }

    /// Sorts the visits that `is_chosen` by object and then by cluster, and returns how many they are.
    /// The others follow them, in their old order.
    #[inline(always)]
    pub fn sort_clusters(&mut self, visits: &mut Vec<Visit>, is_chosen: impl Fn(&Visit) -> bool) -> usize {
        let Self { keys, ids: objects, unsorted_visits: unsorted, .. } = self;
        std::mem::swap(unsorted, visits);
        keys.clear();
        keys.extend(unsorted.iter().map(|visit| !visit.typical.to_bits()));
        objects.clear();
        objects.extend(unsorted.iter().map(|visit| visit.of.node));
        visits.clear();
        visits.extend(self.sorter.sort_groups(keys, objects).iter().map(|&index| unsorted[index as usize]));
        visits.retain(&is_chosen);
        let count = visits.len();
        if count < unsorted.len() {
            visits.extend(unsorted.iter().filter(|visit| !is_chosen(visit)));
        }
        count
    }

    /// Sorts the polygons of each cluster among themselves.
    #[inline(always)]
    pub fn sort_siblings<S: Simd>(&mut self, simd: S, batch: &[Polygons]) {
        self.sorted.clear();
        for (place, polygons) in batch.iter().enumerate() {
            let count = self.sorted.len() + polygons.lanes.count_ones() as usize;
            let lanes = sort_siblings(polygons.keys.load(simd), polygons.lanes);
            self.sorted.extend(lanes.iter().map(|&lane| PolygonId::new(place, lane.into())));
            self.sorted.truncate(count);
        }
    }

    /// Sorts all the polygons as one list.
    #[simd]
    pub fn sort_polygons<S: Simd>(
        &mut self,
        simd: S,
        batch: &[Polygons],
        (sort, turn): (Sort, f32),
        memory: &mut Memory,
    ) {
        let Self { keys, ids, unsorted, .. } = self;
        keys.clear();
        ids.clear();
        unsorted.clear();
        for (place, polygons) in batch.iter().enumerate() {
            // Whole vectors are written, and what is spare is cut off again.
            let (in_use, count) =
                (mask(simd, polygons.lanes), keys.len() + polygons.lanes.count_ones() as usize);
            let lanes = Words::load_array(simd, LANES).compress(in_use);
            keys.extend(polygons.keys.load::<S, Words<S>>(simd).compress(in_use).as_array());
            ids.extend((lanes + polygons.first_id).as_array());
            unsorted.extend(lanes.as_array().iter().map(|&lane| PolygonId::new(place, lane as usize)));
            keys.truncate(count);
            ids.truncate(count);
            unsorted.truncate(count);
        }
        let order = self.sorter.sort(sort, Table { keys, ids, turn }, memory);
        self.sorted.clear();
        self.sorted.extend(order.iter().map(|&index| unsorted[index as usize]));
    }

    /// Moves the sorted polygons that `is_chosen` ahead of the others, keeping both in order.
    pub fn put_first(&mut self, is_chosen: impl Fn(&PolygonId) -> bool) {
        self.unsorted.clear();
        self.unsorted.extend(self.sorted.extract_if(.., |polygon| !is_chosen(polygon)));
        self.sorted.append(&mut self.unsorted);
    }
}
