#[derive(IntoDlpack, FromDlpack)]
#[dlpack(data = self.samples(), shape = [self.frames()?, 2], from = Raw, check = Self::validate)]
struct Stereo {
    track: Track,
}
