from verify import Statement

given = [r"a_{t+1} \le (1 - \frac{2}{t+2}) a_t + \frac{C}{(t+2)^2}", r"a_1 \le C", "C > 0"]
lemma = Statement("Recursion", r"a_t \le \frac{3C}{t+2}", assuming=given)
step = "a_next <= (1 - 2/(t+2))*a + C/(t+2)^2"

lemma.induction("a <= 3*C/(t+2)", initial="a <= C", step=step, where="C > 0")
lemma.false_variant("2.9 for 3").induction("a <= 2.9*C/(t+2)", initial="a <= C", step=step, where="C > 0")
