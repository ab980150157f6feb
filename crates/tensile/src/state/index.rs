//! Which kernels we wrote to a pair, and where: a hash table on disk, so that one look-up costs the
//! same however many there are.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::extent::{Extent, Fingerprint};
use super::{VERSION, check_version};
use crate::error::{At, if_present};
use crate::kernel::Label;
use crate::{Error, Pair};

const MAGIC: u64 = u64::from_le_bytes(*b"rocm-gen");
const ABSENT: u64 = u64::MAX;

/// The heading and each slot are twelve little-endian words.
type Row = [u64; 12];
const ROW_SIZE: usize = size_of::<Row>();

/// The length of each file after our last write, and a digest of its last bytes.
type Marks = [[u64; 2]; 2];

/// One kernel in a pair.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// A digest of its name, never zero.
    pub key: [u64; 2],
    pub extents: [Extent; 2],
}

impl Entry {
    /// The entry of a kernel that is in neither file yet.
    pub fn new(kernel: &Label) -> Self {
        let digest = XxHash3_128::oneshot(kernel.name.as_bytes());
        Self {
            key: [digest as u64, (digest >> 64) as u64 | 1],
            extents: kernel.fingerprints.map(|fingerprint| Extent { offset: None, fingerprint }),
        }
    }

    pub fn has_same_texts(&self, other: &Self) -> bool {
        self.extents.map(|extent| extent.fingerprint)
            == other.extents.map(|extent| extent.fingerprint)
    }

    fn to_row(self) -> Row {
        let words = |Extent { offset, fingerprint: Fingerprint { length, digest, landmark } }| {
            [offset.unwrap_or(ABSENT), length, digest, landmark[0], landmark[1]]
        };
        let mut words = self.key.into_iter().chain(self.extents.into_iter().flat_map(words));
        std::array::from_fn(|_| words.next().unwrap_or(0))
    }

    fn from_row(row: Row) -> Option<Self> {
        let extent = |at: usize| Extent {
            offset: Some(row[at]).filter(|&offset| offset != ABSENT),
            fingerprint: Fingerprint {
                length: row[at + 1],
                digest: row[at + 2],
                landmark: [row[at + 3], row[at + 4]],
            },
        };
        (row[1] != 0).then(|| Self { key: [row[0], row[1]], extents: [extent(2), extent(7)] })
    }
}

#[derive(Clone, Copy)]
struct Heading {
    slots: u64,
    /// At least the number of slots in use.
    used: u64,
    marks: Marks,
}

impl Heading {
    fn to_row(self) -> Row {
        let Self { slots, used, marks: [source, header] } = self;
        [MAGIC, VERSION, slots, used, source[0], source[1], header[0], header[1], 0, 0, 0, 0]
    }
}

fn to_bytes(row: Row) -> [u8; ROW_SIZE] {
    let mut bytes = [0; ROW_SIZE];
    bytes.copy_from_slice(row.map(u64::to_le_bytes).as_flattened());
    bytes
}

fn from_bytes(bytes: &[u8; ROW_SIZE]) -> Row {
    std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
}

/// The slots to try for `key`, in order.
fn probes(key: [u64; 2], slots: u64) -> impl Iterator<Item = u64> {
    (0..slots).map(move |step| (key[0] % slots + step) % slots)
}

pub(crate) fn path(pair: &Pair) -> PathBuf {
    super::path(&pair.folder, &format!("{}.index", pair.stem))
}

/// A whole index file, at most half full. A later entry replaces an earlier one of its name.
pub(crate) fn encode(entries: &[Entry], marks: Marks) -> Vec<u8> {
    let slots = (2 * entries.len() as u64).next_power_of_two().max(16);
    let mut rows = vec![Row::default(); slots as usize];
    for entry in entries {
        let is_free =
            |&slot: &u64| rows[slot as usize][1] == 0 || rows[slot as usize][..2] == entry.key;
        let slot = probes(entry.key, slots).find(is_free).expect("half of the slots are free");
        rows[slot as usize] = entry.to_row();
    }
    let heading = Heading { slots, used: entries.len() as u64, marks };
    let rows: Vec<_> = std::iter::once(heading.to_row()).chain(rows).map(to_bytes).collect();
    rows.into_flattened()
}

/// The index of one pair.
pub(crate) struct Index {
    path: PathBuf,
    table: Option<Table>,
    is_damaged: bool,
}

struct Table {
    file: File,
    heading: Heading,
}

impl Table {
    fn write(&mut self, row_number: u64, row: Row) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(row_number * ROW_SIZE as u64))?;
        self.file.write_all(&to_bytes(row))
    }

    /// The slot that has `key`, with its entry, or else the free slot for it.
    fn probe(&mut self, key: [u64; 2]) -> io::Result<(u64, Option<Entry>)> {
        for slot in probes(key, self.heading.slots) {
            let entry = Entry::from_row(read_row(&mut self.file, slot + 1)?);
            if entry.is_none_or(|entry| entry.key == key) {
                return Ok((slot, entry));
            }
        }
        Err(io::Error::other("the index is damaged; remove it, and write the pair anew"))
    }
}

fn read_row(file: &mut File, row_number: u64) -> io::Result<Row> {
    let mut bytes = [0; ROW_SIZE];
    file.seek(SeekFrom::Start(row_number * ROW_SIZE as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(from_bytes(&bytes))
}

impl Index {
    /// A missing or damaged index reads as an empty one.
    pub fn open(pair: &Pair) -> Result<Self, Error> {
        let path = path(pair);
        let Some(mut file) =
            if_present(OpenOptions::new().read(true).write(true).open(&path)).at(&path)?
        else {
            return Ok(Self { path, table: None, is_damaged: false });
        };
        let rows = file.metadata().at(&path)?.len() / ROW_SIZE as u64;
        let row = if rows == 0 { Row::default() } else { read_row(&mut file, 0).at(&path)? };
        if row[0] == MAGIC {
            check_version(&path, row[1])?;
        }
        let heading =
            Heading { slots: row[2], used: row[3], marks: [[row[4], row[5]], [row[6], row[7]]] };
        let is_sound = row[0] == MAGIC && heading.slots == rows - 1 && heading.used < heading.slots;
        Ok(Self { path, table: is_sound.then_some(Table { file, heading }), is_damaged: !is_sound })
    }

    pub fn is_damaged(&self) -> bool {
        self.is_damaged
    }

    pub fn marks(&self) -> Option<Marks> {
        self.table.as_ref().map(|table| table.heading.marks)
    }

    pub fn get(&mut self, key: [u64; 2]) -> Result<Option<Entry>, Error> {
        self.table.as_mut().map_or(Ok(None), |table| Ok(table.probe(key).at(&self.path)?.1))
    }

    pub fn entries(&mut self) -> Result<Vec<Entry>, Error> {
        let mut bytes = Vec::new();
        if let Some(Table { file, .. }) = &mut self.table {
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).at(&self.path)?;
        }
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .skip(1)
            .filter_map(|row| Entry::from_row(from_bytes(row)))
            .collect())
    }

    /// Adds or updates entries. Doing it again after a kill halfway gives the same table.
    pub fn insert(&mut self, entries: &[Entry], marks: Marks) -> Result<(), Error> {
        let has_room = |table: &&mut Table| {
            (table.heading.used + entries.len() as u64) * 4 <= table.heading.slots * 3
        };
        let Some(table) = self.table.as_mut().filter(has_room) else {
            let all = [&self.entries()?, entries].concat();
            return self.replace(&all, marks);
        };
        table.heading =
            Heading { used: table.heading.used + entries.len() as u64, marks, ..table.heading };
        table.write(0, table.heading.to_row()).at(&self.path)?;
        let mut put = |entry: &Entry| {
            table.probe(entry.key).and_then(|(slot, _)| table.write(slot + 1, entry.to_row()))
        };
        entries.iter().try_for_each(&mut put).at(&self.path)
    }

    pub fn replace(&mut self, entries: &[Entry], marks: Marks) -> Result<(), Error> {
        // Windows may refuse to replace a file that is open.
        self.table = None;
        let bytes = encode(entries, marks);
        super::replace(&self.path, &[&bytes])?;
        let file = OpenOptions::new().read(true).write(true).open(&self.path).at(&self.path)?;
        let heading = Heading {
            slots: (bytes.len() / ROW_SIZE - 1) as u64,
            used: entries.len() as u64,
            marks,
        };
        self.table = Some(Table { file, heading });
        Ok(())
    }
}
