//! DOS's error codes.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DosError {
    #[error("there is no such function")]
    InvalidFunction = 0x01,
    #[error("there is no such file")]
    FileNotFound = 0x02,
    #[error("there is no such folder")]
    PathNotFound = 0x03,
    #[error("too many files are open")]
    TooManyFiles = 0x04,
    #[error("access is denied")]
    AccessDenied = 0x05,
    #[error("the handle is not open")]
    InvalidHandle = 0x06,
    #[error("DOS's records of memory are damaged")]
    ArenaDamaged = 0x07,
    #[error("there is not enough memory")]
    OutOfMemory = 0x08,
    #[error("there is no such block of memory")]
    InvalidBlock = 0x09,
    #[error("it is no DOS program")]
    InvalidFormat = 0x0B,
    #[error("there is no such kind of access")]
    InvalidAccess = 0x0C,
    #[error("there is no such drive")]
    InvalidDrive = 0x0F,
    #[error("it is the current folder")]
    CurrentFolder = 0x10,
    #[error("there are no more files")]
    NoMoreFiles = 0x12,
    #[error("the file exists")]
    FileExists = 0x50,
}

pub type Answer<T = ()> = Result<T, DosError>;

impl From<io::Error> for DosError {
    fn from(error: io::Error) -> DosError {
        if error.kind() == io::ErrorKind::NotFound { DosError::FileNotFound } else { DosError::AccessDenied }
    }
}
