/* Rust's standard library imports ProcessPrng from bcryptprimitives.dll, which Wine 8 lacks.
   cross-check builds this into its own Wine prefix. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length)
{
    return RtlGenRandom(buffer, (ULONG)length);
}
