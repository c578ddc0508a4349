// Turns tileconf's types, layouts and pads into those of classic CK.
#ifndef TILECONF_BRIDGE_CLASSIC_CK_TYPES_HPP
#define TILECONF_BRIDGE_CLASSIC_CK_TYPES_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>
#include <tileconf/gemm_common/types.hpp>

#include <ck/tensor_operation/gpu/device/gemm_specialization.hpp>
#include <ck/tensor_operation/gpu/device/tensor_layout.hpp>
#include <ck/tensor_operation/gpu/element/element_wise_operation.hpp>

namespace tileconf::detail::bridge::classic {

namespace device = ck::tensor_operation::device;
using Pass = ck::tensor_operation::element_wise::PassThrough;

template <DataType>
struct Element;
template <> struct Element<DataType::FP32> { using type = float; };
template <> struct Element<DataType::FP16> { using type = ck::half_t; };
template <> struct Element<DataType::BF16> { using type = ck::bhalf_t; };
template <> struct Element<DataType::FP8> { using type = ck::f8_t; };
template <> struct Element<DataType::BF8> { using type = ck::bf8_t; };
template <> struct Element<DataType::I8> { using type = std::int8_t; };
template <> struct Element<DataType::I32> { using type = std::int32_t; };

template <bool row_major>
using Major = std::conditional_t<row_major, ck::tensor_layout::gemm::RowMajor, ck::tensor_layout::gemm::ColumnMajor>;

template <bool atomic>
constexpr auto store = atomic ? ck::InMemoryDataOperationEnum::AtomicAdd : ck::InMemoryDataOperationEnum::Set;

constexpr device::GemmSpecialization specialization(Pad pad)
{
    using enum device::GemmSpecialization;
    if (pad.k) return pad.m ? (pad.n ? MNKPadding : MKPadding) : (pad.n ? NKPadding : KPadding);
    return pad.m ? (pad.n ? MNPadding : MPadding) : (pad.n ? NPadding : Default);
}

} // namespace tileconf::detail::bridge::classic

#endif
