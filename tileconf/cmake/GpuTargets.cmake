# The GPU targets that the project builds for, with their features: gfx90a;gfx942:xnack-.

function(_tileconf_gpu_targets result)
  if(GPU_TARGETS)
    set(variable GPU_TARGETS)
  elseif(CMAKE_HIP_ARCHITECTURES)
    set(variable CMAKE_HIP_ARCHITECTURES)
  else()
    message(FATAL_ERROR "tileconf: KERNELS needs GPU targets; set GPU_TARGETS or CMAKE_HIP_ARCHITECTURES, "
                        "as in -DGPU_TARGETS=\"gfx942;gfx950\"")
  endif()
  string(TOLOWER "${${variable}}" text)
  string(REGEX MATCHALL "[^;, ]+" targets "${text}")
  list(REMOVE_DUPLICATES targets)
  foreach(target IN LISTS targets)
    # Tables may name a family, but a compiler takes none. tileconf itself refuses unknown names.
    if(target MATCHES "^gfx(9|11|12)(:|$)")
      message(FATAL_ERROR "tileconf: ${target} in ${variable} is a family; name each target, such as gfx942")
    endif()
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()
