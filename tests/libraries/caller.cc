// The values that only a C++ caller of TVM passes. It prints the message or the doc string of each call.

#include <tvm/ffi/container/shape.h>
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/extra/module.h>

#include <iostream>

int main(int, char **argv) {
  tvm::ffi::Module sample = tvm::ffi::Module::LoadFromFile(argv[1]);
  uint8_t bytes[2];
  int64_t shape[] = {1, 2};
  DLTensor out{bytes, {kDLCPU, 0}, 2, {kDLUInt, 8, 1}, shape, nullptr, 0};
  auto echo = [&](auto word) {
    try {
      sample->GetFunction("echo").value()(1, 0.5, true, word, tvm::ffi::Shape{1, 2}, &out);
    } catch (const tvm::ffi::Error &error) {
      std::cout << error.kind() << ": " << error.message() << "\n";
    }
  };
  echo("raw");
  echo(tvm::ffi::String("small"));
  echo(tvm::ffi::String("in an object"));
  std::cout << sample->GetFunctionDoc("increment").value() << "\n";
}
