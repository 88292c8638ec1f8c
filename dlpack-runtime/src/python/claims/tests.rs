//! The claim table against a plain list of claims.

use alloc::vec::Vec;

use fastrand::Rng;

use super::spans::{Span, Spans};
use super::table::{Entry, Table};

fn share_an_address(a: Span, b: Span) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

#[test]
fn the_table_decides_as_a_list_does() {
    // Refused and granted shares, then refused and granted upgrades.
    let mut outcomes = [0_u32; 4];
    for seed in 0..48 {
        let mut random = Rng::with_seed(seed);
        let addresses = 16 << random.usize(..9);
        let crowd = 4 << random.usize(..7);
        let mut table = Table::new();
        // The flag marks a claim that `share` gave and that is still shared.
        let mut list: Vec<(Entry, bool)> = Vec::new();
        for _ in 0..2000 {
            let start = random.usize(..addresses);
            let longest = 1 << random.usize(..6);
            let span = Span { start, end: start + 1 + random.usize(..longest) };
            let entry = Entry { span, exclusive: false };
            let action = random.usize(..10);
            if random.usize(..2 * crowd) < list.len() {
                let (entry, _) = list.swap_remove(random.usize(..list.len()));
                assert!(table.remove(entry), "seed {seed}: lost {entry:?}");
            } else if action == 0 {
                table.insert(entry);
                list.push((entry, false));
            } else if action < 6 || list.is_empty() {
                let free = !list.iter().any(|(e, _)| e.exclusive && share_an_address(e.span, span));
                assert_eq!(table.share(span), free, "seed {seed}: sharing {span:?}");
                list.extend(free.then_some((entry, true)));
                outcomes[usize::from(free)] += 1;
            } else {
                let index = random.usize(..list.len());
                let (Entry { span, .. }, true) = list[index] else { continue };
                let alone =
                    list.iter().filter(|(e, _)| share_an_address(e.span, span)).count() == 1;
                assert_eq!(table.upgrade(span), alone, "seed {seed}: upgrading {span:?}");
                list[index] = (Entry { span, exclusive: alone }, !alone);
                outcomes[2 + usize::from(alone)] += 1;
            }
        }
        for (entry, _) in list {
            assert!(table.remove(entry), "seed {seed}: lost {entry:?}");
        }
        let everything = Span { start: 0, end: usize::MAX };
        assert!(
            table.share(everything) && table.upgrade(everything),
            "seed {seed}: a claim is left"
        );
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn the_tree_stays_shallow() {
    let row = |index: usize| Span { start: index * 16, end: index * 16 + 8 };
    let mut spans = Spans::EMPTY;
    (0..1000).for_each(|_| spans.insert(row(0)));
    assert_eq!(spans.height(), 1);

    // Ascending, descending and scattered rows. An AVL tree is at most 1.44 log2(n) high.
    for step in [1, 4095, 1237] {
        let mut spans = Spans::EMPTY;
        (0..4096).for_each(|index| spans.insert(row(index * step % 4096)));
        assert!(spans.height() <= 17, "{}", spans.height());
        (64..4096).for_each(|index| assert!(spans.remove(row(index))));
        assert!(spans.height() <= 8, "{}", spans.height());
        assert!(spans.overlaps(row(63)) && !spans.overlaps(row(64)) && !spans.remove(row(64)));
    }
}
