//! `Bytes` as flat storage in both directions, and `BytesMut` as an export.

use bytes::{Bytes, BytesMut};

use crate::convert::{
    Access, Adopt, CopyIn, Description, Facts, Importable, Incoming, Method, Storage, exports,
};
use crate::tensor::{Loan, Region};
use crate::{Buffer, Error, FromDlpack, ManagedTensor, Rejected, Source};

#[diagnostic::do_not_recommend]
impl Storage for Bytes {
    // Its clones share the owner, so it cannot return it.
    const FACTS: Facts =
        Facts { adopts: true, gives_back: false, ..Facts::flat::<u8>(Access::ReadOnly) };

    #[inline]
    fn lend<'a>(&'a self, outer: &Description<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::shared::<u8>(self))
    }
}

#[diagnostic::do_not_recommend]
impl Storage for BytesMut {
    const FACTS: Facts = Facts::flat::<u8>(Access::Writable);

    #[inline]
    fn lend<'a>(&'a self, outer: &Description<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::shared::<u8>(self))
    }

    #[inline]
    fn lend_mut<'a>(&'a mut self, outer: &Description<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::exclusive::<u8>(self))
    }
}

exports!([] Bytes, "Bytes": IntoDlpack, AsDlpack);
exports!([] BytesMut, "BytesMut": IntoDlpack, AsDlpack, AsDlpackMut);

#[diagnostic::do_not_recommend]
impl Importable for Bytes {
    const FACTS: Facts = <Self as Storage>::FACTS;
}

#[diagnostic::do_not_recommend]
impl Adopt<ManagedTensor> for Bytes {
    #[inline]
    fn adopt(source: &mut Incoming<ManagedTensor>, method: Method) -> Result<Self, Error> {
        Buffer::<u8>::adopt(source, method).map(Self::from_owner)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Source> CopyIn<S> for Bytes {
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
        Buffer::<u8>::copy_in(source, method).map(Self::from_owner)
    }
}

impl FromDlpack for Bytes {
    fn from_dlpack(source: ManagedTensor) -> Result<Self, Rejected<ManagedTensor>> {
        Buffer::<u8>::from_dlpack(source).map(Self::from_owner).map_err(|rejected| {
            let (error, source) = rejected.into_parts();
            Rejected::new(error.during("import", "Bytes"), source)
        })
    }
}
