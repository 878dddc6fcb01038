// Runs jiaodui on the Python that comes with it. Built twice: as the command, and with APP as the program with no console.
#include <windows.h>
#include <shlwapi.h>
#include <stdio.h>

#ifdef APP
#define PYTHON L"jiaodui-files\\python\\pythonw.exe"
#define FIRST_ARGUMENTS L"app --language zh"
#else
#define PYTHON L"..\\python\\python.exe"
#define FIRST_ARGUMENTS L""
#endif
#define LONGEST 32768

static int fail(void) {
#ifdef APP
    MessageBoxW(NULL, L"找不到校对的程序文件。如果下载的是压缩包，请先把它全部解压，再打开“校对”；否则请重新安装。",
                L"校对未能启动", MB_ICONERROR);
#else
    fputs("jiaodui: its Python could not be started; install jiaodui again\n", stderr);
#endif
    return 2;
}

// Python gets Ctrl+C too, and tidies up before it ends.
static BOOL WINAPI leave_to_python(DWORD event) { return TRUE; }

int wmain(void) {
    static wchar_t folder[LONGEST], command[LONGEST];
    GetModuleFileNameW(NULL, folder, LONGEST);
    *wcsrchr(folder, L'\\') = 0;
    // -I keeps out any other Python's settings, and any module in the working folder.
    if (_snwprintf(command, LONGEST - 1, L"\"%ls\\%ls\" -I -m jiaodui %ls %ls", folder, PYTHON, FIRST_ARGUMENTS,
                   PathGetArgsW(GetCommandLineW())) < 0)
        return fail();
    STARTUPINFOW startup;
    PROCESS_INFORMATION python;
    GetStartupInfoW(&startup);
    SetConsoleCtrlHandler(leave_to_python, TRUE);
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &python)) return fail();
    DWORD status = 0;
#ifndef APP
    WaitForSingleObject(python.hProcess, INFINITE);
    GetExitCodeProcess(python.hProcess, &status);
#endif
    return status;
}
