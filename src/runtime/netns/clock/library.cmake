# The library that a lab's programs preload, and the source file that carries it into netdryrun.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/preload/*.cpp)
add_library(lab_clock MODULE ${sources})
target_include_directories(lab_clock PRIVATE include)
# It links to nothing, whatever the rest of the build asks for. Cancelled threads unwind through it.
target_compile_options(lab_clock PRIVATE -O2 -fno-sanitize=all -fno-exceptions -fno-rtti -fno-stack-protector
    -fasynchronous-unwind-tables -fvisibility=hidden -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(lab_clock PRIVATE -nostdlib -fno-sanitize=all -s)
set_target_properties(lab_clock PROPERTIES PREFIX "")

set(image ${PROJECT_BINARY_DIR}/generated/lab_clock_image.cpp)
add_custom_command(OUTPUT ${image} DEPENDS lab_clock ${CMAKE_CURRENT_LIST_DIR}/write_image.cmake
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:lab_clock> -DOUTPUT=${image} -P ${CMAKE_CURRENT_LIST_DIR}/write_image.cmake)
target_sources(netdryrun_engine PRIVATE ${image})

# Apart from the rest, since the kernel's headers clash with those that Asio includes.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/timekeeper/*.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP timekeeper)
