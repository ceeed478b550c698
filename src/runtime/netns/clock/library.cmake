# The library that a lab's programs preload, and the source file that carries it into netdryrun.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/preload/*.cpp)
add_library(lab_clock MODULE ${sources})
target_include_directories(lab_clock PRIVATE include)
# It links to nothing, whatever the rest of the build asks for. Cancelled threads unwind through it.
target_compile_options(lab_clock PRIVATE -O2 -fno-sanitize=all -fno-exceptions -fno-rtti -fno-stack-protector
    -fasynchronous-unwind-tables -fvisibility=hidden -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(lab_clock PRIVATE -nostdlib -fno-sanitize=all -s)
set_target_properties(lab_clock PROPERTIES PREFIX "" UNITY_BUILD ${NETDRYRUN_UNITY} UNITY_BUILD_BATCH_SIZE 0)

set(library ${PROJECT_BINARY_DIR}/lab_clock.so)
set(carrier ${CMAKE_CURRENT_LIST_DIR}/timekeeper/library_image.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/timekeeper/*.cpp)
# Apart from the rest, since the kernel's headers clash with those that Asio includes.
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP timekeeper)
set_source_files_properties(${carrier} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON OBJECT_DEPENDS ${library} COMPILE_DEFINITIONS LAB_CLOCK_LIBRARY="${library}")
