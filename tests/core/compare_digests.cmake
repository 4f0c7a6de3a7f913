# Runs PROGRAM (answer_digest) with and without glibc's fused-multiply-add routines.

function(digests tunables answers library)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env GLIBC_TUNABLES=${tunables} ${PROGRAM}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "^(.+)MathsLibrary ([0-9a-f]+)")
    message(FATAL_ERROR "No digests in: ${output}")
  endif()
  set(${answers} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(${library} "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

digests("" answers library)
digests("glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F" masked_answers masked_library)

if(NOT answers STREQUAL masked_answers)
  message(FATAL_ERROR "The answers differ.\nWith FMA:\n${answers}Without:\n${masked_answers}")
elseif(library STREQUAL masked_library)
  message("Nothing to compare: the mask does not change this machine's maths library.")
endif()
