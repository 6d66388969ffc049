//! Every strategy against the standard library's stable sort, on seeded lists.

use std::f32::consts::PI;

use fastrand::Rng;
use fearless_simd::{prelude::*, u32x16};
use itertools::Itertools;

use super::*;
use crate::simd::dispatch;

const STATEFUL: [Sort; 3] = [Sort::Delta, Sort::ParallelDelta, Sort::Linked];
const EXACT: [Sort; 7] =
    [Sort::Auto, Sort::Radix, Sort::Delta, Sort::ParallelDelta, Sort::Hierarchical, Sort::Linked, Sort::Std];

fn stable_order(keys: &[u32]) -> Vec<u32> {
    (0..keys.len() as u32).sorted_by_key(|&index| keys[index as usize]).collect()
}

/// Keys within a random range, from all equal to all 32 bits, spread evenly or bunched.
fn random_keys(rng: &mut Rng, len: usize) -> Vec<u32> {
    let spread = (u64::from(u32::MAX) >> rng.u32(0..=32)) as u32;
    let least = rng.choice([0, u32::MAX - spread, (u32::MAX - spread) / 3]).unwrap();
    let bunching = rng.choice([0, 0, 2, 20]).unwrap();
    (0..len).map(|_| least + (rng.u32(0..=spread) >> rng.u32(0..=bunching))).collect()
}

/// One list, sorted frame after frame and checked each time.
#[derive(Default)]
struct List {
    sorter: Sorter,
    memory: Memory,
}

impl List {
    #[track_caller]
    fn sort_with_ids(&mut self, sort: Sort, keys: &[u32], ids: &[u32], turn: f32) -> SortCounts {
        let order = self.sorter.sort(sort, Table { keys, ids, turn }, &mut self.memory);
        assert!(order == stable_order(keys), "{sort} is wrong on {} keys", keys.len());
        std::mem::take(&mut self.sorter.counts)
    }

    #[track_caller]
    fn sort(&mut self, sort: Sort, keys: &[u32], turn: f32) -> SortCounts {
        self.sort_with_ids(sort, keys, &(0..keys.len() as u32).collect_vec(), turn)
    }

    /// A list that has sorted `len` distinct keys, 100 apart, and those keys.
    fn settled(sort: Sort, len: u32) -> (Self, Vec<u32>) {
        let mut keys = (1..=len).map(|key| key * 100).collect_vec();
        Rng::with_seed(1).shuffle(&mut keys);
        let mut list = Self::default();
        list.sort(sort, &keys, 0.0);
        (list, keys)
    }
}

#[test]
fn exact_sorts_are_stable_on_any_keys_at_any_vector_width() {
    let mut rng = Rng::with_seed(2);
    for level in [Level::new(), Level::baseline()] {
        let mut list = List { sorter: Sorter { level, ..Sorter::default() }, ..List::default() };
        for len in (0..200).chain([1_000, 5_000, 39_999, 40_000, 70_001, 0]) {
            for sort in EXACT {
                list.sort(sort, &random_keys(&mut rng, len), 0.0);
            }
        }
    }
}

#[test]
fn threaded_radix_copes_with_nearly_all_keys_in_one_bucket() {
    let mut keys = (0..100_000).map(|index| index * 7 % 1_000).collect_vec();
    keys[123] = u32::MAX;
    List::default().sort(Sort::Radix, &keys, 0.0);
    List::default().sort(Sort::Radix, &[7; 50_000], 0.0);
}

#[test]
fn radix_sorts_buckets_of_any_fullness_wherever_they_lie() {
    let mut rng = Rng::with_seed(10);
    for fullness in 1..80 {
        for crowded in [0, 20, 39] {
            let crowd = (0..fullness).rev().map(|place| crowded << 24 | place);
            let mut keys = (0..40).map(|bucket| bucket << 24 | 100).chain(crowd).collect_vec();
            List::default().sort(Sort::Radix, &keys, 0.0);
            rng.shuffle(&mut keys);
            List::default().sort(Sort::Radix, &keys, 0.0);
        }
    }
}

#[test]
fn stateful_sorts_are_exact_along_a_path_with_items_entering_and_leaving() {
    for (seed, (len, frames)) in [(9, 300), (100, 300), (2_000, 100), (60_000, 12)].into_iter().enumerate() {
        for sort in STATEFUL.into_iter().chain([Sort::Auto]) {
            let mut rng = Rng::with_seed(seed as u64);
            let mut points = (0..len).map(|_| (rng.f32() - 0.5, rng.f32() - 0.5, true)).collect_vec();
            let (mut list, mut angle, mut repaired) = (List::default(), 0.0_f32, 0);
            for frame in 0..frames {
                let creep = 1.0 / len as f32;
                let turn = [0.0, creep, 0.0, creep, PI, 0.0, 4.0 * creep, 0.7][frame % 8];
                angle += turn;
                for _ in 0..rng.usize(0..=len / 8) {
                    let point = &mut points[rng.usize(0..len)];
                    if frame % 3 == 0 {
                        point.2 = rng.u8(0..4) > 0
                    } else if turn == 0.0 {
                        point.0 = rng.f32()
                    }
                }
                let (sin, cos) = angle.sin_cos();
                let (keys, ids): (Vec<_>, Vec<_>) = (points.iter().zip(0..).filter(|(point, _)| point.2))
                    .map(|(&(x, z, _), id)| ((3.0 + x * sin + z * cos).to_bits(), 3 * id))
                    .unzip();
                repaired += usize::from(list.sort_with_ids(sort, &keys, &ids, turn).fallbacks == 0);
            }
            assert!(repaired > frames / 4, "{sort} repaired {repaired} of {frames} lists of {len}");
        }
    }
}

#[test]
fn an_unchanged_order_costs_no_moves() {
    for sort in STATEFUL {
        let (mut list, keys) = List::settled(sort, 40_000);
        assert_eq!(list.sort(sort, &keys, 0.0), SortCounts::default());
        let walked = keys.iter().map(|key| key + 12_345).collect_vec();
        assert_eq!(list.sort(sort, &walked, 0.0), SortCounts::default());
    }
}

#[test]
fn a_half_turn_reverses_the_list_and_costs_no_moves() {
    for sort in STATEFUL {
        let (mut list, keys) = List::settled(sort, 1_000);
        assert_eq!(list.sort(sort, &keys.iter().map(|key| !key).collect_vec(), PI), SortCounts::default());
    }
}

#[test]
fn moves_are_the_pairs_that_changed_places() {
    let (mut list, keys) = List::settled(Sort::Delta, 1_500);
    let mut rng = Rng::with_seed(3);
    let jostled = keys.iter().map(|key| key + rng.u32(0..9) * 100 + key % 97).collect_vec();
    let now = stable_order(&keys).into_iter().map(|index| (jostled[index as usize], index)).collect_vec();
    let moves =
        (0..now.len()).map(|end| now[..end].iter().filter(|&&item| item > now[end]).count() as u64).sum();
    assert_eq!(list.sort(Sort::Delta, &jostled, 0.001), SortCounts { moves, fallbacks: 0 });
}

#[test]
fn a_few_items_may_move_any_distance_without_a_fallback() {
    let (mut list, mut keys) = List::settled(Sort::Delta, 10_000);
    keys[..500].iter_mut().for_each(|key| *key = 1_000_050 - *key);
    assert_eq!(list.sort(Sort::Delta, &keys, 0.0), SortCounts::default());
}

#[test]
fn a_shuffle_falls_back_within_the_budget() {
    for sort in STATEFUL {
        let (mut list, mut keys) = List::settled(sort, 50_000);
        Rng::with_seed(4).shuffle(&mut keys);
        let counts = list.sort(sort, &keys, 0.0);
        assert_eq!(counts.fallbacks, 1);
        assert!(counts.moves <= Budget::LINEAR.allowance(keys.len(), keys.len()), "{sort}: {counts:?}");
    }
}

#[test]
fn a_turn_that_cost_too_much_is_not_tried_again_but_a_smaller_one_is() {
    let (mut list, mut keys) = List::settled(Sort::Delta, 1_000);
    let mut rng = Rng::with_seed(5);
    rng.shuffle(&mut keys);
    assert!(list.sort(Sort::Delta, &keys, 0.5).moves > 0);
    rng.shuffle(&mut keys);
    assert_eq!(list.sort(Sort::Delta, &keys, 0.5), SortCounts { moves: 0, fallbacks: 1 });
    keys.iter_mut().for_each(|key| *key += rng.u32(0..300));
    assert_eq!(list.sort(Sort::Delta, &keys, 0.001).fallbacks, 0);
}

#[test]
fn chunks_are_joined_rightly_however_far_they_overlap() {
    let (mut rng, mut finished) = (Rng::with_seed(6), 0);
    for _ in 0..500 {
        let len = rng.usize(1..40);
        let keys = random_keys(&mut rng, len);
        let (indices, mut items) = ((0..len as u32).collect_vec(), vec![Item::default(); len]);
        let chunk = rng.usize(1..=len);
        if parallel_delta::sort_in_chunks(Level::new(), &keys, &indices, &mut items, chunk, Budget::LINEAR)
            .finished
        {
            assert_eq!(items.iter().map(|item| item.index()).collect_vec(), stable_order(&keys));
            finished += 1;
        }
    }
    assert!(finished > 400);
}

#[test]
fn radix16_is_a_stable_sort_of_short_keys_that_follow_depth() {
    let mut rng = Rng::with_seed(7);
    let keys = (0..3_000).map(|_| (rng.f32() * 4.0).to_bits()).chain([0, u32::MAX]).collect_vec();
    let short = keys.iter().map(|&key| radix16::short_key(key)).collect_vec();
    let table = Table { keys: &keys, ids: &[], turn: 0.0 };
    assert_eq!(Sorter::default().sort(Sort::Radix16, table, &mut Memory::default()), stable_order(&short));
    assert!(stable_order(&keys).iter().map(|&index| short[index as usize]).is_sorted());
    assert!(short.iter().unique().count() > 2_700);
}

#[test]
fn groups_are_ordered_by_their_least_key_and_then_within() {
    let (mut rng, mut sorter) = (Rng::with_seed(8), Sorter::default());
    for len in (0..150).chain([2_000; 12]) {
        let keys = random_keys(&mut rng, len);
        let size = rng.choice([1, 2, 10, 200, 5_000]).unwrap();
        let starts = (0..len).map(|_| u32::from(rng.u32(0..size) == 0));
        let groups =
            starts.scan(0, |group, step| Some(*group + step).inspect(|&next| *group = next)).collect_vec();
        let least = groups.iter().zip(&keys).into_grouping_map().min();
        let expected = (0..len).sorted_by_key(|&index| (least[&groups[index]], groups[index], keys[index]));
        assert_eq!(sorter.sort_groups(&keys, &groups), expected.map(|index| index as u32).collect_vec());
    }
}

#[test]
fn siblings_are_in_stable_order_whichever_lanes_are_present() {
    let mut rng = Rng::with_seed(9);
    for level in [Level::new(), Level::baseline()] {
        for lanes in (0..1_000).map(|_| rng.u16(..)).chain([0, u16::MAX]).collect_vec() {
            let keys = random_keys(&mut rng, 16);
            let order = dispatch!(level, simd => sort_siblings(u32x16::from_slice(simd, &keys), lanes));
            let expected = stable_order(&keys).into_iter().filter(|lane| lanes >> lane & 1 != 0);
            assert_eq!(order[..lanes.count_ones() as usize], expected.map(|lane| lane as u8).collect_vec());
        }
    }
}
