# Writes the bytes of LIBRARY as the source file OUTPUT. A compiler cache would miss a change behind `.incbin`.
file(READ ${LIBRARY} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
file(WRITE ${OUTPUT} "#include \"netdryrun/runtime/netns/clock/timekeeper.hpp\"
std::string_view netdryrun::runtime::netns::clock::library_image() {
    static const unsigned char bytes[] = {${bytes}};
    return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}
")
