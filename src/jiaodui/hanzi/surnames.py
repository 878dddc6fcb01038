"""Surnames."""

SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟"
    "谭陆汪范廖贾夏韦傅邹孟熊秦邱尹薛闫阎段雷侯陶黎贺顾郝龚邵覃戴莫孔汤康乔赖庞樊殷洪翟颜倪牛芦季俞鲁葛伍尤毕"
    "聂焦柳邢岳齐梅庄辛祝涂祁舒耿牟卜詹苗凌纪靳盛童欧甄曲裴柯霍虞柴鲍喻蒲滕饶穆艾娄卓蔺屠池胥苍邬萧褚戚岑宗冉"
)
"""Common ones, without those that are far more often ordinary words."""
ALSO_WORDS = frozenset("于方高金白石江万武文安常史任严关龙钱毛兰付古管路温商易解房车成向时华宁包左符蓝席景米甘谷宣尚")
RARE_SURNAMES = frozenset("於鍾乾藉竺辜阙卞仇佟栾刁桂郁邝缪揭麦巫区冼荆雍燕仲闵奚宫费廉")
