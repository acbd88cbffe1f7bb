"""What a column's name says about it."""

import re
import unicodedata
from dataclasses import dataclass


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("ŷ", "y hat").replace("Ŷ", "y hat"))
    decomposed = unicodedata.normalize("NFKD", spaced.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))
    return re.findall(r"[^\W\d_]+|\d+", bare)


@dataclass(frozen=True)
class Vocabulary:
    """Whole words, and parts that count wherever they stand within a word."""

    whole: str
    parts: str = ""

    def __post_init__(self) -> None:
        whole, parts = ("|".join(_words(text)) or "(?!)" for text in (self.whole, self.parts))
        self.__dict__["pattern"] = re.compile(f"^(?:{whole})$|{parts}")

    def within(self, name: str) -> bool:
        return any(map(self.__dict__["pattern"].search, _words(name)))

    def covers(self, name: str) -> bool:
        """Whether the name consists of nothing else."""
        words = _words(name)
        return bool(words) and all(map(self.__dict__["pattern"].search, words))

    def removed_from(self, word: str) -> str:
        return self.__dict__["pattern"].sub("", word)


ACTUAL = Vocabulary(
    "true truth gt obs observation observations meas real reals exp expt experiment correct gold"
    " ytrue ytest yobs yact yreal groundtruth realized realised ist istwert wahr reel reelle reels"
    " vrai vraie mesure mesuree observe observee reale reales verdadero verdadeiro medido medida"
    " vero misurato osservato effettivo gerçek aktual werkelijk gemeten faktisk",
    "actual observed observad measured experimental tatsächlich gemessen beobachtet rzeczywist"
    " факт истин наблюд реальн 真实 真實 实际 實際 实测 观测 真值"
    " 実測 実績 実際 正解 観測 실제 실측 관측",
)
LIKELY_ACTUAL = Vocabulary(
    "y target targets label labels act ref reference response outcome dv known tgt messwert"
    " objetivo cible ziel",
    "标签 目标",
)
PREDICTED = Vocabulary(
    "pred preds ypred ypreds yhat hat fcst fcast fc fitted modelled modeled simulated sim oof ipred"
    " calculated computed projected projection imputed inferred prevu prevue predit predite estime"
    " estimee stimato tahmin geschätzt berechnet",
    "predict forecast estimated prognos prognoz vorhersag vorhergesagt predicc predich predito"
    " predett predic prediksi previs pronostic estimad voorspel przewid прогноз предсказ расчет"
    " 预测 預測 估计 模拟 予測 予想 推定 예측 추정",
)
LIKELY_PREDICTED = Vocabulary(
    "output outputs est estimate estimates calc fit model mod modell modelo modele expected soll"
)
MODEL = Vocabulary(
    "rf xgb lgb lgbm gbm gbr gbdt gbt svr svm knn mlp nn ann dnn cnn rnn gnn lstm gru tft "
    "ols lr glm"
    " gam gp gpr pls ets theta ridge lasso elastic enet linear linreg tree trees dt naive snaive"
    " baseline benchmark persistence ensemble stacking blend bagging prophet nhits nbeats"
    " transformer champion challenger",
    "forest boost lightgbm arima regression regressor elasticnet neural bayesian",
)
ERROR = Vocabulary(
    "err res resid resids diff delta dev deviation loss ae se ape mae mse rmse mape smape bias"
    " accuracy variance var erro erreur ecart residuo diferencia pit",
    "error residu difference fehler abweichung differenz ошибк остат 误差 残差 誤差 오차 잔차",
)
BOUND = Vocabulary(
    "lo hi lwr upr lower upper lb ub ci std sd stdev stddev stderr sigma unc quantile percentile",
    "uncertain confidence interval 下限 上限",
)
FEATURE = Vocabulary(
    "x feat feature features input lag lagged prev previous last rolling prior predictor predictors"
    " regressors covariate"
)
WEIGHT = Vocabulary("weight weights wt w sample")
IDENTIFIER = Vocabulary(
    "id ids uid uuid idx index row key no nr code cod codigo zip unnamed fold seed",
    "索引 编号 序号",
)
DATE = Vocabulary(
    "ds date dates datetime timestamp time ts day datum fecha data zeit дата",
    "日期 时间 日付 日時 날짜",
)
PERIOD = Vocabulary(
    "t year month week quarter period step timestep ano año anno annee jahr год 年 年份"
)
CUTOFF = Vocabulary("cutoff origin issued issue init vintage")
NOT_THE_TIME = Vocabulary("birth born dob built founded expiry expires hire")
HORIZON = Vocabulary("horizon leadtime lead ahead")
SERIES = Vocabulary("unique series item sku store station site location sensor ticker symbol")
MODEL_COLUMN = Vocabulary(
    "model models method algorithm algo estimator learner forecaster wflow config modell modelo"
    " modele модель",
    "模型 モデル 모델",
)
SPLIT_VALUE = Vocabulary(
    "train training test testing val valid validation holdout hold out dev eval set data"
)

_ROLES = (ACTUAL, LIKELY_ACTUAL, PREDICTED, LIKELY_PREDICTED)
_FILLER = Vocabulary("value values val ground test of the 值 値 값")


def subject(name: str) -> frozenset[str]:
    """What a column is about, apart from its role.

    >>> sorted(subject("price_pred")), sorted(subject("Actual Price")), sorted(subject("y_true"))
    (['price'], ['price'], [])
    """
    kept = []
    for word in _words(name):
        for vocabulary in (*_ROLES, _FILLER):
            # What is left of a word in Latin letters is only its ending.
            rest = vocabulary.removed_from(word)
            word = "" if rest != word and rest.isascii() and word.isascii() else rest
        kept.append(word)
    return frozenset(filter(None, kept))


def names_a_role(name: str) -> bool:
    return any(vocabulary.within(name) for vocabulary in _ROLES)


def is_identifier(name: str) -> bool:
    words = _words(name)
    return name == "#" or any(IDENTIFIER.covers(word) for word in words[:1] + words[-1:])


def is_bound(name: str) -> bool:
    """Whether the name is that of an interval's edge, a quantile or a standard error."""
    quantile = r"(?i)(?:^|[\W_])(?:[pq]_?\d{1,2}(?:\.\d+)?|0\.\d+|\d{1,2}(?:\.5)?%)$"
    edge = r"(?i)[\W_](?:low|high|min|max)$"
    return BOUND.within(name) or bool(
        re.search(quantile, name) or (PREDICTED.within(name) and re.search(edge, name))
    )
