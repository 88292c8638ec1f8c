//! An ONNX model of one operator, written out as protobuf.

use std::sync::LazyLock;

use ort::environment::Environment;
use ort::session::Session;

/// ort allows one in a process.
static ENVIRONMENT: LazyLock<Environment> =
    LazyLock::new(|| ort::init().with_telemetry(false).build().unwrap());

fn number(field: u8, value: u8) -> Vec<u8> {
    vec![field << 3, value]
}

fn message(field: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    assert!(body.len() < 128, "a length of one byte");
    [&[field << 3 | 2, body.len() as u8], &body[..]].concat()
}

/// A session that computes `y = operator(x)` on `float32` tensors of any shape.
pub fn session(operator: &str) -> Session {
    let float32 = message(2, &[&message(1, &[&number(1, 1)])]);
    let port = |field, name| message(field, &[&message(1, &[name]), &float32]);
    let node = [message(1, &[b"x"]), message(2, &[b"y"]), message(4, &[operator.as_bytes()])];
    let graph =
        [message(1, &[&node.concat()]), message(2, &[b"g"]), port(11, b"x"), port(12, b"y")];
    let (version, operators) = (number(1, 8), message(8, &[&number(2, 17)]));
    let model = [version, message(7, &[&graph.concat()]), operators].concat();
    Session::builder(&ENVIRONMENT).unwrap().commit_from_memory(&model).unwrap()
}
