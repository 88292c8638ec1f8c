/* Every size, offset and constant of the official header, by name. */

#include <dlpack/dlpack.h>
#include <stddef.h>

typedef struct {
  const char *name;
  uint64_t value;
} Fact;

#define VALUE(name) {#name, name}
#define TYPE(type) {"sizeof " #type, sizeof(type)}, {"alignof " #type, _Alignof(type)}
#define FIELD(type, field) \
  {#type "." #field, offsetof(type, field)}, {"sizeof " #type "." #field, sizeof(((type *)0)->field)}

static const Fact FACTS[] = {
    VALUE(DLPACK_MAJOR_VERSION), VALUE(DLPACK_MINOR_VERSION),
    VALUE(DLPACK_FLAG_BITMASK_READ_ONLY), VALUE(DLPACK_FLAG_BITMASK_IS_COPIED),
    VALUE(DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED),

    VALUE(kDLCPU), VALUE(kDLCUDA), VALUE(kDLCUDAHost), VALUE(kDLOpenCL), VALUE(kDLVulkan),
    VALUE(kDLMetal), VALUE(kDLVPI), VALUE(kDLROCM), VALUE(kDLROCMHost), VALUE(kDLExtDev),
    VALUE(kDLCUDAManaged), VALUE(kDLOneAPI), VALUE(kDLWebGPU), VALUE(kDLHexagon), VALUE(kDLMAIA),
    VALUE(kDLTrn), VALUE(kDLTPU), VALUE(kDLTPUHost), VALUE(kDLAscend),

    VALUE(kDLInt), VALUE(kDLUInt), VALUE(kDLFloat), VALUE(kDLOpaqueHandle), VALUE(kDLBfloat),
    VALUE(kDLComplex), VALUE(kDLBool), VALUE(kDLFloat8_e3m4), VALUE(kDLFloat8_e4m3),
    VALUE(kDLFloat8_e4m3b11fnuz), VALUE(kDLFloat8_e4m3fn), VALUE(kDLFloat8_e4m3fnuz),
    VALUE(kDLFloat8_e5m2), VALUE(kDLFloat8_e5m2fnuz), VALUE(kDLFloat8_e8m0fnu),
    VALUE(kDLFloat6_e2m3fn), VALUE(kDLFloat6_e3m2fn), VALUE(kDLFloat4_e2m1fn), VALUE(kDLBcomplex),

    TYPE(DLPackVersion), FIELD(DLPackVersion, major), FIELD(DLPackVersion, minor),
    TYPE(DLDevice), FIELD(DLDevice, device_type), FIELD(DLDevice, device_id),
    TYPE(DLDataType), FIELD(DLDataType, code), FIELD(DLDataType, bits), FIELD(DLDataType, lanes),
    TYPE(DLTensor), FIELD(DLTensor, data), FIELD(DLTensor, device), FIELD(DLTensor, ndim),
    FIELD(DLTensor, dtype), FIELD(DLTensor, shape), FIELD(DLTensor, strides),
    FIELD(DLTensor, byte_offset),
    TYPE(DLManagedTensor), FIELD(DLManagedTensor, dl_tensor), FIELD(DLManagedTensor, manager_ctx),
    FIELD(DLManagedTensor, deleter),
    TYPE(DLManagedTensorVersioned), FIELD(DLManagedTensorVersioned, version),
    FIELD(DLManagedTensorVersioned, manager_ctx), FIELD(DLManagedTensorVersioned, deleter),
    FIELD(DLManagedTensorVersioned, flags), FIELD(DLManagedTensorVersioned, dl_tensor),
    TYPE(DLPackExchangeAPIHeader), FIELD(DLPackExchangeAPIHeader, version),
    FIELD(DLPackExchangeAPIHeader, prev_api),
    TYPE(DLPackExchangeAPI), FIELD(DLPackExchangeAPI, header),
    FIELD(DLPackExchangeAPI, managed_tensor_allocator),
    FIELD(DLPackExchangeAPI, managed_tensor_from_py_object_no_sync),
    FIELD(DLPackExchangeAPI, managed_tensor_to_py_object_no_sync),
    FIELD(DLPackExchangeAPI, dltensor_from_py_object_no_sync),
    FIELD(DLPackExchangeAPI, current_work_stream),
};

const Fact *abi_facts(size_t *count) {
  *count = sizeof FACTS / sizeof *FACTS;
  return FACTS;
}
