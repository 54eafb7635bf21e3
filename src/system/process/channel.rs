//! Handing one descriptor from a child that is being started to its parent.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixDatagram;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};

pub(super) struct Channel(UnixDatagram, UnixDatagram);

impl Channel {
    pub fn new() -> io::Result<Self> {
        UnixDatagram::pair().map(|(near, far)| Self(near, far))
    }

    /// Does not allocate, so a child that shares our memory may call it.
    pub fn send(&self, fd: BorrowedFd<'_>) -> io::Result<()> {
        let (mut space, fds) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [fd]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&fds));
        Ok(sendmsg(&self.1, &[IoSlice::new(&[0])], &mut control, SendFlags::empty()).map(drop)?)
    }

    /// Takes what was sent, without waiting.
    pub fn receive(&self) -> io::Result<OwnedFd> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let (mut control, flags) =
            (RecvAncillaryBuffer::new(&mut space), RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT);
        recvmsg(&self.0, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)?;
        let fd = control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut fds) => fds.next(),
            _ => None,
        });
        // The kernel drops a descriptor for which our table has no room.
        Ok(fd.ok_or(rustix::io::Errno::MFILE)?)
    }
}
