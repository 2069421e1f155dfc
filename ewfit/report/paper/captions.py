"""The caption of each kind of figure."""

CAPTIONS = {
    "pulls": "The pull of each measurement: its distance from the prediction of a fit without it, "
    "over the root of the sum of both variances.",
    "measurements": "Each measurement, and its quantity in the full fit and in the fit without it, "
    "with standard deviations. The unit is the direct and the indirect error in quadrature.",
    "mw-mt": "The 68% and 95% regions of $m_W$ and $m_t$: as measured, as predicted without those "
    "measurements, and in the full fit. An inset magnifies the marked part.",
    "mw-sin2": r"The 68% and 95% regions of $m_W$ and $\sin^2\theta_\mathrm{eff}^{\ell}$: as "
    "measured, as predicted without $m_W$ and the asymmetries, and in the full fit. An inset "
    "magnifies the marked part.",
    "st": "The 68% and 95% regions of $S$ and $T$, with any other parameters integrated out. Each "
    "band is one standard deviation from the inputs and one kind of measurement, at $U=0$. Any "
    "dots are draws from the fit of a model that predicts $S$ and $T$.",
    "running": "The weak mixing angle in the MS-bar scheme: the Standard Model's at the fit's "
    "inputs, and each measurement as the angle that would explain it. The scales of atoms and of "
    "neutrino and deep-inelastic scattering are only indicative.",
    "lep2": "The measurements of LEP 2 over their Standard Model predictions. A band is the fit's "
    "prediction, with its standard deviation.",
    "wy": "The 68% and 95% regions of $W$ and $Y$, with the other parameters integrated out. Each "
    "band is one standard deviation from the inputs and one kind of data, at "
    r"$\hat{S}=\hat{T}=0$.",
    "impacts": "The mean and standard deviation without each measurement, ranked by how much they "
    "change. The band is the full fit.",
    "reach": "The mass below which these data exclude each heavy field at 95%, for a coupling of "
    "1, at one loop.",
    "plane": "The 68% and 95% regions of highest posterior density, with the other parameters "
    "integrated out.",
    "blue-band": r"The profile $\Delta\chi^2$ of the Higgs boson mass without its direct "
    "measurement. The shaded band is the effect of the theory errors.",
    "posterior": "The marginal posterior, with its 68% and 95% intervals of highest density "
    "shaded. An indirect curve comes from a fit without the direct measurements.",
    "average": "The measurements of $m_W$, their averages with 68% intervals, and the prediction "
    "of a fit without any of them. Thin bars are the errors as the hierarchical average inflates "
    "them.",
    "smeft": r"The 95% lower bound on the scale $\Lambda$ from each Wilson coefficient, fitted "
    "with the others at zero (alone) and with the others free (together).",
    "triangle": "The marginal posterior of each parameter, and the 68% and 95% regions of each "
    "pair.",
    "correlation": "The posterior correlations of the parameters.",
    "trace": "The chains, thinned for display. The burn-in is shaded, and is not used.",
    "autocorrelation": "The autocorrelation of the kept draws.",
    "prior-width": r"The log Bayes factor $\ln\,B$ against the reference fit, as the priors of the "
    "new-physics parameters are made wider or narrower.",
    "roc": r"The two error rates of the choice between the models, from pseudo-experiments, as the "
    r"threshold on $\ln\,B$ varies.",
}
