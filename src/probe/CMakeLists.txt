# The program that netdryrun copies into nodes, and the source file that carries it into netdryrun.
set(CMAKE_EXE_LINKER_FLAGS "") # Those are for this machine, and may rule out a static program.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(probe_objects OBJECT ${sources})
target_compile_options(probe_objects PRIVATE -fPIC -fno-sanitize=all -ffunction-sections)
set_target_properties(probe_objects PROPERTIES UNITY_BUILD ${NETDRYRUN_UNITY})
foreach(linkage static dynamic)
    add_executable(probe_${linkage} $<TARGET_OBJECTS:probe_objects>)
    target_link_options(probe_${linkage} PRIVATE -fno-sanitize=all -s LINKER:--gc-sections)
endforeach()
target_link_options(probe_static PRIVATE -static)

set(probe ${CMAKE_CURRENT_BINARY_DIR}/probe)
set_source_files_properties(../runtime/probe_image.cpp TARGET_DIRECTORY netdryrun_engine PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON OBJECT_DEPENDS "${probe}_static;${probe}_dynamic" COMPILE_DEFINITIONS PROBE="${probe}")
add_dependencies(netdryrun_engine probe_static probe_dynamic)
