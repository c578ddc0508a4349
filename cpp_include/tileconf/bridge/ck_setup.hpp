// Sets Composable Kernel's flags for this file's one kernel, and starts to watch which CK is at hand.
// It comes before any CK header. If CK cannot be used, it gives one error and leaves TILECONF_CK_USABLE
// undefined, so that the bridges include no more of CK.
#ifndef TILECONF_BRIDGE_CK_SETUP_HPP
#define TILECONF_BRIDGE_CK_SETUP_HPP

#include <hip/hip_runtime.h>

#include <tileconf/bridge/revision.hpp>
#include <tileconf/bridge/watch_names.hpp>
#include <tileconf/types.hpp>

// CK's CMake sets these once for a whole build, which is wrong for some target of a mixed one.
#undef CK_TILE_USE_WMMA
#undef CK_TILE_USE_OCP_FP8
#undef CK_USE_WMMA
#undef CK_USE_WMMA_FP8
#undef CK_USE_OCP_FP8
#undef CK_USE_FNUZ_FP8
#undef CK_USE_GFX94
#undef CK_USE_GFX950
#undef CK_USE_GFX1250
#undef CK_USE_NATIVE_MX_SUPPORT
#undef CK_GFX950_SUPPORT
#undef CK_GFX12_SUPPORT
#undef CK_GFX1250_SUPPORT

#define CK_TILE_USE_WMMA TILECONF_KERNEL_WMMA
#if TILECONF_KERNEL_WMMA
#define CK_USE_WMMA 1
#endif
// Left undefined, CK picks FNUZ in both passes of these targets; some of its headers test with #ifdef.
#if TILECONF_KERNEL_OCP_FP8
#define CK_TILE_USE_OCP_FP8 1
#define CK_USE_OCP_FP8 1
#endif
#if defined(TILECONF_KERNEL_ISA_gfx90a) || defined(TILECONF_KERNEL_ISA_gfx942)
#define CK_USE_FNUZ_FP8 1
#endif
#if defined(TILECONF_KERNEL_ISA_gfx942) || defined(TILECONF_KERNEL_ISA_gfx950)
#define CK_USE_GFX94 1
#endif
#ifdef TILECONF_KERNEL_ISA_gfx950
#define CK_USE_GFX950 1
#define CK_GFX950_SUPPORT 1
#define CK_USE_NATIVE_MX_SUPPORT 1
#endif
#if defined(TILECONF_KERNEL_ISA_gfx12) || defined(TILECONF_KERNEL_ISA_gfx1250)
#define CK_USE_WMMA_FP8 1
#define CK_GFX12_SUPPORT 1
#endif
#ifdef TILECONF_KERNEL_ISA_gfx1250
#define CK_USE_GFX1250 1
#define CK_GFX1250_SUPPORT 1
#define CK_USE_NATIVE_MX_SUPPORT 1
#endif

// The rules follow CK's dispatcher of warp tiles. The unified framework, which later trees put in its place, would
// give every kernel of a mixed build the instructions of the first target in CMake's list.
#undef CK_CMAKE_GPU_TARGET_IDS
#undef USE_NEW_UNIFIED_FRAMEWORK
#define USE_NEW_UNIFIED_FRAMEWORK 0

#if !defined(TILECONF_KERNEL_WMMA) || !defined(TILECONF_KERNEL_OCP_FP8)
#error tileconf: a bridge is only for generated kernel files, which define the TILECONF_KERNEL macros first
#elif !__has_include(<ck_tile/core.hpp>)
#error tileconf: Composable Kernel is not on the include path; add -I with the folder that holds ck_tile
#else
#include <ck_tile/core/config.hpp>
// The rest of CK does not parse for a target that its config.hpp does not know.
#if defined(TILECONF_SKIP_VALIDATION)
#define TILECONF_CK_USABLE
#elif defined(__gfx1250__) && !defined(__gfx125__)
#error tileconf: this Composable Kernel has no gfx1250; use 2026.11 or later, or build without that target
#elif defined(__gfx1153__) && !defined(__gfx11__)
#error tileconf: this Composable Kernel has no gfx1153; use 2026.11 or later, or build without that target
#else
#define TILECONF_CK_USABLE
#endif
#endif

#endif
