; Installs for one user. assemble.py defines VERSION, FILES (the portable folder), KILOBYTES and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib
!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\jiaodui"
; Only a folder of this name is ever deleted whole, whichever folder the user chose.
!define OWN "$INSTDIR\jiaodui-files"
!define APP "$INSTDIR\校对.exe"

Name "校对"
OutFile "${OUTPUT}"
BrandingText "校对 jiaodui ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\jiaodui"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON seal.ico
!define MUI_UNICON seal.ico
!define MUI_PAGE_HEADER_TEXT "安装校对"
!define MUI_PAGE_HEADER_SUBTEXT "在这台电脑上校对中文，无需联网。"
!define MUI_DIRECTORYPAGE_TEXT_TOP "校对只为当前用户安装，不需要管理员权限。$\r$\n$\r$\n如果装过旧版，你的词表和设置会保留。"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "校对已安装"
!define MUI_FINISHPAGE_TEXT "以后可以从开始菜单打开“校对”，它会在浏览器里显示。$\r$\n$\r$\n也可以右键单击 Word、PDF 或文本文件，选择“用校对打开”（Windows 11 在“显示更多选项”里）。"
!define MUI_FINISHPAGE_RUN "${APP}"
!define MUI_FINISHPAGE_RUN_TEXT "现在打开校对"
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE SimpChinese

!macro ForEachEnding action
  !insertmacro ${action} docx
  !insertmacro ${action} pdf
  !insertmacro ${action} txt
  !insertmacro ${action} md
  !insertmacro ${action} xlsx
  !insertmacro ${action} pptx
  ; The page says how to convert these two.
  !insertmacro ${action} doc
  !insertmacro ${action} wps
!macroend

!define ENDINGS "Software\Classes\SystemFileAssociations"
!macro AddToMenu ending
  WriteRegStr HKCU "${ENDINGS}\.${ending}\shell\jiaodui" "" "用校对打开"
  WriteRegStr HKCU "${ENDINGS}\.${ending}\shell\jiaodui" Icon "${APP}"
  WriteRegStr HKCU "${ENDINGS}\.${ending}\shell\jiaodui\command" "" '"${APP}" "%1"'
!macroend

!macro RemoveFromMenu ending
  DeleteRegKey HKCU "${ENDINGS}\.${ending}\shell\jiaodui"
  DeleteRegKey /ifempty HKCU "${ENDINGS}\.${ending}\shell"
  DeleteRegKey /ifempty HKCU "${ENDINGS}\.${ending}"
!macroend

; In place of thousands of file names, which are slow to show.
!macro Announce text
  SetDetailsPrint both
  DetailPrint "${text}"
  SetDetailsPrint none
!macroend

!macro Python arguments
  nsExec::Exec '"${OWN}\python\python.exe" -I ${arguments}'
  Pop $0
!macroend

!macro ChangePath action
  !insertmacro Python '"${OWN}\user_path.py" ${action} "${OWN}\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; Windows does not rename a folder whose files are in use, so it goes whole or not at all.
!macro RemoveOwnFiles
  ${If} ${FileExists} "${OWN}\*"
    !insertmacro Announce "正在删除原有的程序文件……"
    !insertmacro Python "-m jiaodui app --quit"
    RMDir /r "${OWN}.old"
    StrCpy $0 0
    ${Do}
      ClearErrors
      Rename "${OWN}" "${OWN}.old"
      ${IfNotThen} ${Errors} ${|} ${Break} ${|}
      Sleep 500
      IntOp $0 $0 + 1
      ${If} $0 > 20
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "校对还在运行。请关闭正在使用它的命令行窗口，然后重试。" /SD IDCANCEL IDRETRY +2
        Abort
      ${EndIf}
    ${Loop}
    RMDir /r "${OWN}.old"
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "校对需要 Windows 10 或更新的版本。" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveOwnFiles
  !insertmacro Announce "正在复制文件……"
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\卸载校对.exe"
  CreateShortcut "$SMPROGRAMS\校对.lnk" "${APP}"
  !insertmacro ForEachEnding AddToMenu
  !insertmacro ChangePath add
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "校对 jiaodui"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${APP}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\卸载校对.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\卸载校对.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  SetDetailsPrint none
  !insertmacro ChangePath remove
  !insertmacro RemoveOwnFiles
  Delete "${APP}"
  Delete "$INSTDIR\校对使用说明.txt"
  Delete "$INSTDIR\卸载校对.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\校对.lnk"
  !insertmacro ForEachEnding RemoveFromMenu
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  ; A config.toml there is the user's own writing, and stays.
  RMDir /r "$LOCALAPPDATA\jiaodui\app"
  RMDir /r "$LOCALAPPDATA\jiaodui\jiaodui\Cache"
  RMDir "$LOCALAPPDATA\jiaodui\jiaodui"
  RMDir "$LOCALAPPDATA\jiaodui"
  !insertmacro Announce "校对已卸载。"
SectionEnd
