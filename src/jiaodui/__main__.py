from jiaodui.cli import main

main()
