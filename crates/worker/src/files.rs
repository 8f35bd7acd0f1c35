//! The files that come with a request. They are read in pieces, and never held whole.

use std::io::{self, BufReader, Read};

use tidepool_engine::DumpReader;
use tidepool_protocol::DumpContents;
use wasm_bindgen::prelude::*;

const PIECE: usize = 1 << 18;

#[wasm_bindgen]
extern "C" {
    /// Gives the number of bytes read.
    #[wasm_bindgen(catch, js_name = readFile)]
    fn read_file(file: usize, offset: f64, into: &mut [u8]) -> Result<usize, JsValue>;
}

struct BrowserFile {
    file: usize,
    offset: f64,
}

impl Read for BrowserFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = read_file(self.file, self.offset, buffer);
        let length = read.map_err(|_| io::Error::other("it has changed or gone since it was chosen"))?;
        self.offset += length as f64;
        Ok(length)
    }
}

pub fn open_dump(names: &[String]) -> DumpContents {
    let mut reader = DumpReader::default();
    for (file, name) in names.iter().enumerate() {
        reader.add(name, BufReader::with_capacity(PIECE, BrowserFile { file, offset: 0.0 }));
    }
    reader.finish()
}
